/* What the mover touches: the ground under it, and the contacts to report. */
#include "core/mover/mover.h"

/* A surface faces up if its normal's upward part is more than rounding. */
#define FACES_UP 1e-9

/* Whether the contact is at the end of an edge of the blocker that is ground, and on no steep one.
 */
static bool is_ledge_corner(const cld__mover *mover, cld__surface surface, cld_vec contact) {
    const cld__obstacle *obstacle = surface.obstacle;
    bool found = false;
    for (size_t i = 0; i < obstacle->shape.count; i++) {
        const cld__face *face = &obstacle->shape.faces[i];
        if (face->length_on_a > 0 && vec_dot(face->normal, surface_normal(surface)) > SAME_NORMAL) {
            return false;
        }
        found =
            found ||
            (face->length_on_a > 0 && vec_dot(face->normal, mover->up) >= mover->ground_cosine &&
             vec_dot(face->normal, vec_sub(face->on_a, contact)) <= 4 * obstacle->tolerance);
    }
    return found;
}

/* A round mover takes several small moves to roll onto a ledge, and meanwhile rests on its corner
 * at a steep angle. That corner must hold it, or it would slide back each time. */
cld__footing cld__footing_on(const cld__mover *mover, cld__surface surface) {
    double level = vec_dot(surface_normal(surface), mover->up);
    if (level >= mover->ground_cosine) {
        return FOOTING_GROUND;
    }
    if (mover->step == 0 || level <= FACES_UP) {
        return FOOTING_NONE;
    }
    const cld__space *space = &mover->space;
    cld_vec contact = cld__obstacle_contact(surface.obstacle, space->point, surface.which);
    double height = vec_dot(vec_sub(contact, space->point), mover->up) +
                    cld__mover_extent(space, vec_negate(mover->up));
    /* The step before this one may touch the mover as high up as any ground can. */
    double highest_ground = surface.obstacle->shape.radius * (1 - mover->ground_cosine);
    bool in_reach = height <= mover->step + highest_ground + space->slop;
    return in_reach && is_ledge_corner(mover, surface, contact) ? FOOTING_LEDGE : FOOTING_NONE;
}

cld_slide_contact cld__describe_contact(const cld__mover *mover, cld__surface surface) {
    const cld__obstacle *obstacle = surface.obstacle;
    return (cld_slide_contact){obstacle->name, obstacle->part->label, obstacle->part->data,
                               cld__obstacle_contact(obstacle, mover->space.point, surface.which),
                               surface_normal(surface)};
}

static double distance_from_center(const cld__space *space, cld__surface surface) {
    cld_vec center = vec_add(space->point, bounds_center(space->bounds));
    return vec_length(
        vec_sub(cld__obstacle_contact(surface.obstacle, space->point, surface.which), center));
}

/* The more level, then the more squarely under the mover, then by name and part. */
static bool is_better_ground(const cld__mover *mover, cld__surface a, cld__surface b) {
    double lead = vec_dot(vec_sub(surface_normal(a), surface_normal(b)), mover->up);
    if (fabs(lead) <= FACES_UP) {
        lead = distance_from_center(&mover->space, b) - distance_from_center(&mover->space, a);
    }
    if (lead != 0) {
        return lead > 0;
    }
    int order = strcmp(a.obstacle->name, b.obstacle->name);
    return order < 0 || (order == 0 && (uintptr_t)a.obstacle->part < (uintptr_t)b.obstacle->part);
}

static bool blocks_falling(const cld__mover *mover, const cld__obstacle *obstacle) {
    return vec_dot(obstacle->normals[0], mover->up) > FACES_UP &&
           vec_dot(obstacle->normals[obstacle->normal_count - 1], mover->up) > FACES_UP;
}

cld__surface cld__find_ground(const cld__mover *mover, double gap) {
    const cld__space *space = &mover->space;
    cld__surface best = {0};
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle->distance > gap + obstacle->tolerance || !blocks_falling(mover, obstacle)) {
            continue;
        }
        for (size_t i = 0; i < obstacle->normal_count; i++) {
            cld__surface surface = {obstacle, i};
            if (cld__footing_on(mover, surface) != FOOTING_NONE &&
                cld__space_exposes(space, obstacle, i) &&
                (best.obstacle == NULL || is_better_ground(mover, surface, best))) {
                best = surface;
            }
        }
    }
    return best;
}

static bool is_recorded(const cld_slide_result *result, cld__surface surface) {
    const cld__obstacle *obstacle = surface.obstacle;
    for (size_t i = 0; i < result->contact_count; i++) {
        const cld_slide_contact *known = &result->contacts[i];
        if (known->name == obstacle->name && known->part == obstacle->part->label &&
            known->data == obstacle->part->data &&
            vec_dot(known->normal, surface_normal(surface)) > SAME_NORMAL) {
            return true;
        }
    }
    return false;
}

static bool sorts_before(const cld_slide_contact *a, const cld_slide_contact *b) {
    int order = strcmp(a->name, b->name);
    return order < 0 || (order == 0 && vec_before(a->point, b->point));
}

/* Keeps the contacts from `first` on sorted, and drops the last when they are too many. */
static void insert_contact(cld_slide_result *result, size_t first, cld_slide_contact contact) {
    size_t at = result->contact_count;
    for (; at > first && sorts_before(&contact, &result->contacts[at - 1]); at--) {
        if (at < CLD_MAX_SLIDE_CONTACTS) {
            result->contacts[at] = result->contacts[at - 1];
        }
    }
    if (at < CLD_MAX_SLIDE_CONTACTS) {
        result->contacts[at] = contact;
    }
    result->contact_count += result->contact_count < CLD_MAX_SLIDE_CONTACTS;
}

void cld__record_contacts(const cld__mover *mover, cld_vec by) {
    const cld__space *space = &mover->space;
    size_t first = mover->result->contact_count;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (!obstacle_touches(obstacle) || cld__obstacle_allows(obstacle, space->point, by)) {
            continue;
        }
        for (size_t i = 0; i < obstacle->normal_count; i++) {
            cld__surface surface = {obstacle, i};
            if (!is_recorded(mover->result, surface) && cld__space_exposes(space, obstacle, i)) {
                insert_contact(mover->result, first, cld__describe_contact(mover, surface));
            }
        }
    }
}
