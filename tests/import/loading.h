/* Writing level files, loading them, and asking about the result. Each test is a process of its
 * own, with one level at a time. */
#ifndef TESTS_IMPORT_LOADING_H
#define TESTS_IMPORT_LOADING_H

#include "server/import/level.h"
#include "tests/support/macros.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define FIXTURES "tests/import/fixtures/"

extern level loaded;
extern level_options load_options;
extern error_info load_error;

/* Each gives the path. In `text`, ' stands for ". */
const char *write_text(const char *name, const char *text);
const char *write_bytes(const char *name, const void *bytes, size_t length);

/* Adds a selector for the loads that follow, as --solid or its like would. */
void select_as(level_role role, const char *selector);

/* Each starts a new level. */
bool try_load(const char *path);
void load(const char *path);
void load_text(const char *name, const char *text);
void unload(void);

/* The load gives a bad-file that begins with the path and holds `cause`, where ' stands for ". */
void expect_refusal(const char *path, const char *cause);

/* Every note so far, one a line, each after "loaded: " or "warning: ". */
const char *all_notes(void);
void expect_note(level_note_kind kind, const char *text);
void expect_no_warning(void);
size_t count_warnings(void);

cld_collider collider_named(const char *name);
cld_shape_def shape_of(const char *name);
bool holds_point(const char *name, double x, double y);
/* The part of a compound that holds a point. */
cld_part part_at(const char *name, double x, double y);
void expect_bounds(const char *name, double left, double top, double right, double bottom);

/* Lists are compared as text, with a space between items. */
const char *all_names(void);
/* "solid", "sensor" or "marker". */
const char *role_of(const char *name);
const char *tags_of(const char *name);
void expect_data(const char *name, const char *data);

/* Every collider in full, for telling whether two files give the same world. */
const char *world_text(void);

#endif
