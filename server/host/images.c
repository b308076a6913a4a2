#include "server/host/images.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t next_number(const name_set *images) {
    const name_entry *last = name_set_last(images);
    return last != NULL ? strtoull(last->name + 1, NULL, 16) + 1 : 1;
}

world_image *images_add(name_set *images, memory_account *pool, const char *name,
                        world_image *parent) {
    world_image *image = malloc(sizeof *image);
    quota *memory = quota_open(pool, SIZE_MAX);
    if (image == NULL || memory == NULL) {
        free(image);
        quota_close(memory);
        return NULL;
    }
    *image = (world_image){
        .entry.name = image->name, .parent = parent, .references = 1, .memory = memory};
    (void)snprintf(image->name, sizeof image->name, IMAGE_PREFIX "%016" PRIx64,
                   name != NULL ? (uint64_t)strtoull(name + 1, NULL, 16) : next_number(images));
    if (parent != NULL) {
        parent->references++;
        image->chain_changes = parent->chain_changes;
    }
    name_set_add(images, &image->entry);
    return image;
}

void images_release(name_set *images, world_image *image, cld_trash *trash) {
    while (image != NULL && --image->references == 0) {
        world_image *parent = image->parent;
        name_set_remove(images, &image->entry);
        cld_world_discard(image->content, trash);
        quota_close(image->memory);
        free(image);
        image = parent;
    }
}

world_image *images_find_similar(const name_set *images, const cld_world *world) {
    world_matcher matcher = world_matcher_make(world);
    world_image *best = NULL;
    name_entry *entry = name_set_last(images);
    for (size_t i = 0; entry != NULL && i < MAX_MATCH_CANDIDATES;
         i++, entry = name_set_previous(entry)) {
        if (world_matcher_offer(&matcher, ((world_image *)entry)->content)) {
            best = (world_image *)entry;
        }
    }
    return best;
}
