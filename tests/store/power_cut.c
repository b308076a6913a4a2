#include "tests/store/power_cut.h"

#include "tests/store/fake_disk.h"
#include "tests/support/files.h"

static void resize(buffer *content, size_t length) {
    if (length > content->length) {
        memset(buffer_reserve(content, length - content->length), 0, length - content->length);
    }
    content->length = length;
}

static void apply(buffer *content, const disk_event *event, size_t length) {
    if (event->call == CALL_CUT || event->offset + length > content->length) {
        resize(content, event->offset + length);
    }
    if (length > 0 && content->bytes != NULL) {
        memcpy(content->bytes + event->offset, event->bytes, length);
    }
}

/* The first sync of the file from `index` on, or NULL. */
static const disk_event *next_sync(size_t index, size_t events, int file) {
    for (; index < events; index++) {
        if (trace_event(index)->call == CALL_SYNC && trace_event(index)->file == file) {
            return trace_event(index);
        }
    }
    return NULL;
}

static buffer left_of_file(int file, size_t events, rng *luck) {
    buffer content = {0};
    bool reached = luck != NULL;
    bool zero_filled = luck != NULL && rng_int(luck, 0, 1) == 0;
    for (size_t i = 0; i < events; i++) {
        const disk_event *event = trace_event(i);
        if (event->file != file || (event->call & (CALL_WRITE | CALL_CUT)) == 0) {
            continue;
        }
        const disk_event *sync = next_sync(i, events, file);
        if (sync != NULL) {
            if (!sync->failed || event->call == CALL_CUT) {
                apply(&content, event, event->length);
            }
            continue;
        }
        if (reached && rng_int(luck, 0, 2) != 0) {
            apply(&content, event, event->length);
            continue;
        }
        if (reached && event->call == CALL_WRITE) {
            apply(&content, event, (size_t)rng_int(luck, 0, (int)event->length));
        }
        reached = false;
        if (zero_filled && event->offset + event->length > content.length) {
            resize(&content, event->offset + event->length);
        }
    }
    return content;
}

/* Which file has the name afterwards, or -1. A change's own luck is the same for both its names. */
static int file_named(const char *name, size_t events, size_t synced, const bool *lucky) {
    int file = -1;
    for (size_t i = 0; i < events; i++) {
        const disk_event *event = trace_event(i);
        if ((event->call & (CALL_OPEN | CALL_RENAME | CALL_REMOVE)) == 0 ||
            (i >= synced && !lucky[i])) {
            continue;
        }
        if (strcmp(event->name, name) == 0) {
            file = event->call == CALL_OPEN ? event->file : -1;
        } else if (event->call == CALL_RENAME && strcmp(event->to, name) == 0) {
            file = event->file;
        }
    }
    return file;
}

void power_cut(size_t events, rng *luck, const char *folder) {
    static const char *const names[] = {"snapshot", "journal", "journal.old", "journal.new",
                                        "unfinished"};
    bool lucky[MOST_EVENTS];
    size_t synced = 0;
    for (size_t i = 0; i < events; i++) {
        lucky[i] = luck != NULL && rng_int(luck, 0, 1) == 0;
        if (trace_event(i)->call == CALL_SYNC_FOLDER && !trace_event(i)->failed) {
            synced = i;
        }
    }
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        int file = file_named(names[i], events, synced, lucky);
        if (file < 0) {
            files_remove(folder, names[i]);
            continue;
        }
        buffer content = left_of_file(file, events, luck);
        files_write(folder, names[i], content.bytes, content.length);
        buffer_free(&content);
    }
}
