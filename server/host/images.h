/* Images: what a base world held when a durable copy was made of it. The store keeps each once, as
 * a world with a name that no client can give, and either whole or as changes to an older image.
 * So a copy takes a few bytes on disk, and shares its base's memory after a restart too. */
#ifndef SERVER_HOST_IMAGES_H
#define SERVER_HOST_IMAGES_H

#include "server/base/name_set.h"
#include "server/host/quota.h"
#include "server/host/world_diff.h"

/* A byte 1 and 16 hexadecimal digits: images sort before other worlds, oldest first. */
#define IMAGE_PREFIX "\1"
enum { IMAGE_NAME_SIZE = 18 };

typedef struct world_image {
    name_entry entry;
    struct world_image *parent; /* or NULL if it is stored whole */
    size_t references;          /* by durable worlds, and by images as their parent */
    size_t chain_changes;       /* stored by it and its ancestors, beside the whole one */
    quota *memory;
    cld_world *content;
    char name[IMAGE_NAME_SIZE];
} world_image;

static inline bool is_image_name(const char *name) {
    return name[0] == IMAGE_PREFIX[0];
}

/* Adds an image with one reference and no content yet. Without a `name` it gets the next unused
 * one. NULL without memory. */
world_image *images_add(name_set *images, memory_account *pool, const char *name,
                        world_image *parent);

/* Gives up a reference. Accepts NULL for the image and for the trash. */
void images_release(name_set *images, world_image *image, cld_trash *trash);

/* Of the newest images, the one that has most in common with the world; or NULL. */
world_image *images_find_similar(const name_set *images, const cld_world *world);

#endif
