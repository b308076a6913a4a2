#include "server/host/recount.h"

#include "server/host/overrides.h"

typedef struct tally {
    const cld_allocator *allocator;
    size_t bytes;
} tally;

static void add_block(void *user, const cld_allocator *allocator, size_t size) {
    tally *own = user;
    own->bytes += allocator == own->allocator ? quota_footprint(size) : 0;
}

bool world_recount(hosted_world *world) {
    if (!world_may_be_overcharged(world)) {
        return false;
    }
    tally own = {&world->memory->allocator, overrides_bytes(world)};
    size_t before = quota_charged(world->memory);
    if (cld_world_each_allocation(world->live, NULL, add_block, &own) != CLD_OK) {
        return false;
    }
    quota_set_charged(world->memory, own.bytes);
    return own.bytes < before;
}
