/* A store on a loop of its own, with what it restored and reported. */
#ifndef TESTS_STORE_RIG_H
#define TESTS_STORE_RIG_H

#include "server/store/store.h"
#include "tests/store/fake_disk.h"
#include "tests/support/files.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

#define CREATE(in, options) ((record){RECORD_CREATE, in, .text = (options)})
#define DROP(in) ((record){RECORD_DROP, .world = (in)})
#define PUT(in, called, collider, x) ((record){RECORD_PUT, in, called, collider, {x, 0, 0}})
#define MOVE(in, called, x) ((record){RECORD_MOVE, in, called, .pose = {x, 0, 0}})
#define DELETE(in, called) ((record){RECORD_DELETE, in, .name = (called)})
#define FORGET(in, called) ((record){RECORD_FORGET, in, .name = (called)})

/* Commits the records together, which must succeed. */
#define COMMIT(test, ...)                                                                          \
    rig_commit(test, (record[]){__VA_ARGS__}, sizeof((record[]){__VA_ARGS__}) / sizeof(record))

typedef struct rig {
    uv_loop_t loop;
    store *state;
    error_info err;
    char restored[4096]; /* such as "put w a text 1;move w b 2;", with long texts cut short */
    uint64_t synced;     /* the latest commit reported as safe */
    int failed_syncs;
} rig;

/* The folder of the running test: empty at first, and removed afterwards. */
extern file_path folder;
void use_folder(TCase *tests);

/* Whether it opened; only then does it need closing. */
bool rig_try_open(rig *test, const char *path);
void rig_open(rig *test);
void rig_close(rig *test);

void rig_commit(rig *test, const record *changes, size_t count);

/* Syncs, and waits for that and for any compaction that follows. */
void rig_settle(rig *test);

/* Adds records that come to nothing, and make the journal large enough to be compacted. */
void rig_add_ballast(rig *test);
void rig_compact(rig *test);

/* What a start on the folder restores; valid until the next call. */
const char *restored_from(const char *path);

#endif
