#include "server/host/resume.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/host/lifecycle.h"
#include "server/record/difference.h"

/* Matches on one map have the same bytes for their level, which is decoded once for all of them. */
typedef struct decoded_level {
    struct decoded_level *next;
    byte_span frame;
    cld_world *world;
} decoded_level;

typedef struct resumer {
    registry *host;
    record_folder *folder;
    quota *memory; /* for what the levels don't share with a loaded world */
    arena lists;
    decoded_level *levels;
} resumer;

static cld_world_options options_in(const registry *host, quota *memory, cld_world *base) {
    return (cld_world_options){
        .allocator = &memory->allocator, .base = base, .seed = {host->seed[0], host->seed[1]}};
}

/* The recorded level, sharing with its base world whatever that still has. */
static bool decode_level(const resumer *self, recording_reader *reader, cld_world **start,
                         error_info *err) {
    const char *name = reader->info.base;
    const hosted_world *base = name != NULL ? registry_find(self->host, name) : NULL;
    cld_world_options options = options_in(self->host, self->memory, NULL);
    cld_world *decoded = NULL;
    if (!playback_read_level(reader, &options, base != NULL ? &decoded : start, err)) {
        return false;
    }
    if (base == NULL) {
        return true;
    }
    cld_view view = cld_world_now(decoded);
    options.base = base->live;
    cld_status status = world_from_view(&options, &view, start);
    cld_world_destroy(decoded);
    return succeeded(status, err);
}

static bool find_level(resumer *self, recording_reader *reader, cld_world **start,
                       error_info *err) {
    byte_span frame;
    if (!reader_load_frame(reader, LEVEL_CHUNK, &frame, err)) {
        return false;
    }
    for (const decoded_level *known = self->levels; known != NULL; known = known->next) {
        if (known->frame.length == frame.length &&
            memcmp(known->frame.bytes, frame.bytes, frame.length) == 0) {
            *start = known->world;
            return true;
        }
    }
    decoded_level *added = arena_alloc(&self->lists, sizeof *added);
    frame.bytes = arena_copy(&self->lists, frame.bytes, frame.length);
    if (added == NULL || frame.bytes == NULL) {
        return FAIL_MEMORY(err);
    }
    if (!decode_level(self, reader, start, err)) {
        return false;
    }
    *added = (decoded_level){self->levels, frame, *start};
    self->levels = added;
    return true;
}

static bool play_to_end(hosted_world *world, recording_reader *reader, cld_world *start,
                        error_info *err) {
    QUOTA_SCOPE(world->memory, QUOTA_UNLIMITED); /* a lower limit must not lose a match */
    playback player = {.reader = reader, .options = options_in(world->host, world->memory, start)};
    world->position = reader_last_label(reader).end;
    bool played =
        playback_seek(&player, &world->position, reader->info.history, err) &&
        (reader->info.base == NULL ||
         succeeded(registry_make_core_world(world->host, world->memory, start, 0, &world->base),
                   err));
    if (played) {
        cld_world *empty = world->live;
        world->live = player.world;
        player.world = empty;
    }
    playback_close(&player);
    account_admit(&world->memory->own);
    return played;
}

/* Appending can go on only after the last whole chunk. */
static bool cut_torn_tail(const recording_reader *reader, const record_folder *folder,
                          const char *name, error_info *err) {
    if (reader->torn_size == 0) {
        return true;
    }
    log_warning("the recording %s has a torn tail; its last %" PRIu64 " bytes are cut",
                reader->path, reader->torn_size);
    int fd = disk_open(&folder->disk, name, 0, err);
    bool cut = fd >= 0 && (ftruncate(fd, (off_t)reader->size) == 0 ||
                           disk_fail(&folder->disk, "truncate", name, err));
    disk_close(&fd);
    return cut;
}

static bool restore_match(resumer *self, const recording_name *name, recording_reader *reader,
                          error_info *err) {
    const match_info *info = &reader->info;
    world_plan plan = {.name = info->world, .ttl = info->ttl, .policy = QUOTA_UNLIMITED};
    cld_world *start = NULL;
    hosted_world *world =
        find_level(self, reader, &start, err) ? lifecycle_add(self->host, &plan, err) : NULL;
    if (world == NULL) {
        return false;
    }
    world->files.y_down = info->y_down;
    if (play_to_end(world, reader, start, err) && shots_read_recent(reader, &world->shots, err) &&
        cut_torn_tail(reader, self->folder, name->text, err)) {
        world->recording = recording_resume(self->host->recorder, name, reader, start);
        if (world->recording != NULL) {
            log_info("restored world \"%s\" from %s", world->name, reader->path);
            return true;
        }
        error_from_status(err, CLD_NO_MEMORY);
    }
    registry_remove(world);
    return false;
}

static bool resume_file(resumer *self, recording_name *name, const char *path, error_info *err) {
    recording_reader reader;
    bool opened = reader_open(&reader, path, CHECK_END, err);
    bool is_taken = opened && registry_find(self->host, reader.info.world) != NULL;
    if (is_taken) {
        log_warning("the recording %s is closed and not restored: there is a world \"%s\" already",
                    path, reader.info.world);
        folder_finish(self->folder, name);
    }
    bool resumed = is_taken || (opened && restore_match(self, name, &reader, err));
    reader_close(&reader);
    /* One damaged file must not cost the other matches their restart. */
    if (!resumed && err->code == ERROR_BAD_FILE) {
        log_error("%s; its match is not restored, and " REFUSED_SUFFIX " is added to its name",
                  err->message);
        return folder_set_aside(self->folder, name, err);
    }
    return resumed;
}

/* Newest first, so that it is the later of two matches of one name that goes on. */
static bool resume_files(resumer *self, error_info *err) {
    QUOTA_SCOPE(self->memory, QUOTA_UNLIMITED);
    buffer names = {0};
    buffer path = {0};
    bool ok = folder_list_open(self->folder, &names, err);
    for (size_t left = names.length / sizeof(recording_name); ok && left > 0; left--) {
        recording_name *name = (recording_name *)names.bytes + left - 1;
        buffer_rewind(&path, 0);
        buffer_printf(&path, "%s/%s", self->folder->disk.path, name->text);
        ok = buffer_text(&path) != NULL ? resume_file(self, name, path.bytes, err)
                                        : FAIL_MEMORY(err);
    }
    buffer_free(&path);
    buffer_free(&names);
    return ok;
}

bool resume_matches(registry *host, error_info *err) {
    if (host->config->record == NULL) {
        return true;
    }
    host->recorder = recorder_open(host->config->record, host->config->record_max, err);
    if (host->recorder == NULL) {
        return false;
    }
    resumer self = {host, recorder_folder(host->recorder), quota_open(&host->pool, SIZE_MAX)};
    bool resumed = self.memory != NULL ? resume_files(&self, err) : FAIL_MEMORY(err);
    for (const decoded_level *each = self.levels; each != NULL; each = each->next) {
        cld_world_destroy(each->world);
    }
    arena_free(&self.lists);
    quota_close(self.memory);
    account_admit(&host->pool);
    return resumed && recorder_start(host->recorder, err);
}
