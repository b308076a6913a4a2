/* Reading level files of every format. Safe on any thread. */
#ifndef SERVER_IMPORT_LEVEL_H
#define SERVER_IMPORT_LEVEL_H

#include <collide/world.h>

#include "server/base/error.h"
#include "server/base/settings.h"

typedef enum level_note_kind {
    LEVEL_LOADED,  /* a line of the report: what a file or a layer gave */
    LEVEL_WARNING, /* something that the author may not have meant, and what to do */
} level_note_kind;

typedef struct level_options {
    cld_allocator *allocator; /* for shapes */
    level_selectors selectors;
    bool *selector_matched; /* one for each selector: set once it matches in any file */
    bool edges;
    cld_names world_folders; /* read separately, so skipping one needs no warning */
    void (*note)(void *user, level_note_kind kind, const char *text); /* names the file */
    void *user;
} level_options;

typedef struct level {
    cld_world *world;
    bool y_down; /* something was loaded that is drawn with y down, such as a Tiled map */
} level;

/* Adds the colliders of a file, of a folder's files, or of an LDtk FILE#LEVEL; a name that the
 * level already has is an error. After a failure (bad-file or out-of-memory) its world must be
 * destroyed. */
bool level_load(const char *path, const level_options *options, level *into, error_info *err);

/* Warns of each selector that has matched nothing. Call it after loading all the files. */
void level_warn_of_selectors(const level_options *options);

/* Visits the level files of a folder in byte order, ignoring hidden files, tilesets, templates
 * and images, and warning of what else it skips. Stops when the visitor fails. */
typedef bool level_file_visitor(void *user, const char *path, const char *stem, error_info *err);
bool level_each_file(const char *folder, const level_options *options, level_file_visitor *visit,
                     void *user, error_info *err);

#endif
