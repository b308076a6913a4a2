#include "server/host/replays.h"

#include "server/host/locks.h"

static bool add_round(registry *host, const replay_round *round, error_info *err) {
    replay *source = round->owner;
    char name[CLD_MAX_NAME + 1];
    replay_round_name(source, round->end.round, name);
    if (registry_find(host, name) != NULL) {
        return FAIL(err, ERROR_EXISTS,
                    "the recording %s is of world \"%s\", and there is one of that name already; "
                    "replay it in a daemon of its own",
                    source->reader.path, name);
    }
    if (!replay_seek(source, &round->end, err)) {
        return false;
    }
    hosted_world *world = registry_add(host, &(world_plan){.name = name}, err);
    cld_world *last = NULL;
    if (world == NULL ||
        !succeeded(registry_make_core_world(host, world->memory, source->player.world, 0, &last),
                   err)) {
        return false;
    }
    cld_world_destroy(world->live);
    world->live = last;
    world->replayed = round;
    world->files.y_down = source->reader.info.y_down;
    world->permanent = world->read_only = true;
    return true;
}

static bool open_file(registry *host, const char *path, error_info *err) {
    cld_world_options options = {.allocator = &host->replay_memory->allocator,
                                 .seed = {host->seed[0], host->seed[1]}};
    size_t used_before = quota_charged(host->replay_memory);
    replay *opened = replay_open(path, &options, err);
    if (opened == NULL) {
        return false;
    }
    opened->next = host->replays;
    host->replays = opened;
    bool added = true;
    for (size_t i = 0; added && i < opened->round_count; i++) {
        added = add_round(host, &opened->rounds[i], err);
    }
    if (added) {
        size_t used = quota_charged(host->replay_memory) - used_before;
        registry_find(host, opened->reader.info.world)->level_size = used;
    }
    return added;
}

bool replays_open(registry *host, error_info *err) {
    cld_names paths = host->config->replays;
    bool opened = paths.count == 0 ||
                  (host->replay_memory = quota_open(&host->pool, SIZE_MAX)) != NULL ||
                  FAIL_MEMORY(err);
    for (size_t i = 0; opened && i < paths.count; i++) {
        opened = open_file(host, paths.items[i], err);
    }
    return opened;
}

hosted_world *replays_moment(const hosted_world *world) {
    registry *host = world->host;
    world_snapshot_free(host->replay_moment);
    host->replay_moment = world_snapshot(world, world->replayed->owner->player.world);
    return host->replay_moment;
}

void replays_close(registry *host) {
    world_snapshot_free(host->replay_moment);
    while (host->replays != NULL) {
        replay *next = host->replays->next;
        replay_close(host->replays);
        host->replays = next;
    }
    quota_close(host->replay_memory);
}
