#include "core/mover/ride.h"

#include "core/base/sort.h"

#include <stdlib.h>

enum { TALLEST_STACK = 64, RIDER_STEPS = 50, CARRIER_STEPS = 10 };

/* Of two positions. It is capped, since far from the origin a float's rounding is too coarse. */
static double rounding_of_two(const cld__space *space) {
    return min_d(2 * space->slop, space->size / 64);
}

/* A mover that has moved since the last tick, and stands on its carrier as that is now, took the
 * ride in an earlier slide. */
static cld_status check_ridden(const cld__slide_setup *setup, cld__mover *mover,
                               const char *carrier, bool *ridden) {
    cld__space *space = &mover->space;
    cld__candidate before, after;
    *ridden = false;
    if (space->self == NULL || !cld__slice_find(&space->slice, space->self, &after) ||
        !cld__slice_follow(&setup->last_tick, &after, &before)) {
        return CLD_OK;
    }
    cld_pose was = cld__slice_body(&setup->last_tick, &before).pose;
    cld_pose is = cld__slice_body(&space->slice, &after).pose;
    if (vec_length((cld_vec){is.x - was.x, is.y - was.y}) > space->slop) {
        CLD_TRY(cld__space_probe(space, mover->position, 0));
        cld__surface ground = cld__find_ground(mover, space->slop);
        *ridden = ground.obstacle != NULL && ground.obstacle->distance >= -2 * space->slop &&
                  strcmp(ground.obstacle->name, carrier) == 0;
        cld__space_forget(space);
    }
    return CLD_OK;
}

cld_status cld__find_ride(const cld__slide_setup *setup, cld__mover *mover, cld__ride *ride) {
    cld__space *space = &mover->space;
    cld__time_slice now = space->slice;
    /* The carrier may be a mover too, which settled after this one, and was then rounded. */
    double slop = space->slop;
    space->slop += rounding_of_two(space);
    space->slice = setup->last_tick;
    CLD_TRY(cld__space_probe(space, mover->position, 0));
    cld__surface ground = cld__find_ground(mover, space->slop);
    space->slice = now;
    space->slop = slop;
    cld__space_forget(space);
    *ride = (cld__ride){0};
    if (ground.obstacle == NULL) {
        return CLD_OK;
    }
    cld_slide_contact contact = cld__describe_contact(mover, ground);
    bool ridden = false;
    CLD_TRY(check_ridden(setup, mover, contact.name, &ridden));
    *ride = (cld__ride){ridden ? NULL : contact.name, contact.point};
    return CLD_OK;
}

/* How far the point of contact has moved since the last tick. Zero if the carrier is gone. */
static cld_vec carrier_motion(const cld__slide_setup *setup, const cld__ride *ride) {
    cld__time_slice now = cld__slice_now(setup->world);
    cld__candidate before, after;
    if (!cld__slice_find(&setup->last_tick, ride->carrier, &before) ||
        !cld__slice_follow(&now, &before, &after) || !cld__candidate_is_solid(&after)) {
        return ORIGIN;
    }
    cld_body was = cld__slice_body(&setup->last_tick, &before), is = cld__slice_body(&now, &after);
    return cld__displacement(&was, &is, ride->contact);
}

/* The carrier has already moved, or is about to, so it doesn't block the ride. */
static cld_status travel(cld__mover *mover, const char *carrier, cld_vec by) {
    mover->space.carrier = carrier;
    CLD_TRY(cld__push_out(mover));
    CLD_TRY(mover->result->stuck ? CLD_OK : cld__walk(mover, by, 0, false));
    mover->space.carrier = NULL;
    cld__space_forget(&mover->space);
    return CLD_OK;
}

cld_status cld__take_ride(const cld__slide_setup *setup, cld__mover *mover, const cld__ride *ride,
                          bool *carried) {
    cld_vec whole = carrier_motion(setup, ride), left = vec_sub(whole, ride->taken);
    mover->space.last_tick = &setup->last_tick;
    *carried = !vec_equal(whole, ORIGIN);
    return vec_equal(left, ORIGIN) ? CLD_OK : travel(mover, ride->carrier, left);
}

/* ---- A batch ---- */

typedef struct rider {
    const char *name;
    size_t index; /* in the batch */
    cld_body body;
    double lead;  /* its position along its ride */
    bool passing; /* it has kept up with its carrier, or may yet, and so blocks no other ride */
} rider;

typedef struct group {
    const cld__slide_setup *setup;
    const cld_slide_batch *batch;
    cld__ride *rides;
    rider *riders; /* those with a carrier, in byte order of name */
    rider **queue; /* those whose carrier moves, leaders first */
    size_t count, queued;
    const rider *moving;
} group;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const rider *)a)->name, ((const rider *)b)->name);
}

static int compare_leads(const void *a, const void *b) {
    const rider *first = *(rider *const *)a, *second = *(rider *const *)b;
    int order = (first->lead < second->lead) - (first->lead > second->lead);
    return order != 0 ? order : (first->index > second->index) - (first->index < second->index);
}

static const rider *find_rider(const group *all, const char *name) {
    return bsearch(&(rider){name}, all->riders, all->count, sizeof(rider), compare_names);
}

/* Nor does a rider block the one under it, which would be pushed into its own carrier. */
static bool is_passing(const void *user, const char *name) {
    const group *all = user;
    const rider *found = find_rider(all, name);
    return found != NULL &&
           (found->passing || strcmp(all->rides[found->index].carrier, all->moving->name) == 0);
}

static cld_status add_rider(group *all, size_t index) {
    const cld__slide_setup *setup = all->setup;
    rider *added = &all->riders[all->count];
    *added = (rider){all->batch->moves[index].name, index};
    cld_view now = cld_world_now(setup->world);
    CLD_TRY(cld__spend(setup->work, RIDER_STEPS + 4 * cld__halvings(all->batch->count)));
    CLD_TRY(cld_view_body(&now, added->name, &added->body) ? CLD_OK : CLD_NOT_FOUND);
    cld__mover mover;
    cld_status status =
        cld__mover_open(&mover, setup, added->name, &added->body, &all->batch->results[index]);
    status = status == CLD_OK ? cld__find_ride(setup, &mover, &all->rides[index]) : status;
    cld__space_close(&mover.space);
    all->count += status == CLD_OK && all->rides[index].carrier != NULL;
    return status;
}

/* A mover that the batch names twice rides once, in its first move. */
static void sort_riders(group *all) {
    qsort(all->riders, all->count, sizeof(rider), compare_names);
    size_t kept = 0;
    for (const rider *next = all->riders; next < all->riders + all->count; next++) {
        if (kept == 0 || compare_names(&all->riders[kept - 1], next) != 0) {
            all->riders[kept++] = *next;
            continue;
        }
        rider *first = &all->riders[kept - 1];
        all->rides[next->index > first->index ? next->index : first->index].carrier = NULL;
        *first = next->index < first->index ? *next : *first;
    }
    all->count = kept;
}

/* A rider that stands on another goes with that one's carrier too. */
static cld_status plan_ride(group *all, rider *who) {
    cld_vec by = ORIGIN;
    const rider *lowest = who;
    for (int depth = 0; lowest != NULL && depth < TALLEST_STACK; depth++) {
        CLD_TRY(cld__spend(all->setup->work, CARRIER_STEPS));
        const cld__ride *ride = &all->rides[lowest->index];
        by = vec_add(by, carrier_motion(all->setup, ride));
        lowest = find_rider(all, ride->carrier);
    }
    all->rides[who->index].taken = by;
    who->passing = !vec_equal(by, ORIGIN);
    if (who->passing) {
        who->lead = vec_dot((cld_vec){who->body.pose.x, who->body.pose.y}, vec_unit(by));
        all->queue[all->queued++] = who;
    }
    return CLD_OK;
}

/* A rider that a wall stops then stops those behind it. */
static cld_status move_rider(group *all, cld_world *world, rider *who) {
    cld__ride *ride = &all->rides[who->index];
    cld__mover mover;
    cld_status status = cld__mover_open(&mover, all->setup, who->name, &who->body,
                                        &all->batch->results[who->index]);
    cld_vec start = mover.position;
    all->moving = who;
    mover.space.last_tick = &all->setup->last_tick;
    mover.space.passes = is_passing;
    mover.space.passes_user = all;
    status = status == CLD_OK ? travel(&mover, ride->carrier, ride->taken) : status;
    cld__space_close(&mover.space);
    CLD_TRY(status);
    cld_vec end = vec_flush(mover.position);
    cld_vec went = vec_sub(end, start);
    who->passing = vec_length(vec_sub(went, ride->taken)) <= rounding_of_two(&mover.space);
    /* The rider below may be stopped too, and this one must then not be taken back. */
    ride->taken = !who->passing && find_rider(all, ride->carrier) != NULL ? went : ride->taken;
    return cld_world_move(world, who->name, (cld_pose){end.x, end.y, who->body.pose.angle});
}

static cld_status move_group(group *all, cld_world *world) {
    for (size_t i = 0; i < all->batch->count; i++) {
        CLD_TRY(add_rider(all, i));
    }
    sort_riders(all);
    for (size_t i = 0; i < all->count; i++) {
        CLD_TRY(plan_ride(all, &all->riders[i]));
    }
    qsort((void *)all->queue, all->queued, sizeof(rider *), compare_leads);
    for (size_t i = 0; i < all->queued; i++) {
        CLD_TRY(move_rider(all, world, all->queue[i]));
    }
    return CLD_OK;
}

cld_status cld__ride_together(const cld__slide_setup *setup, cld_world *world,
                              const cld_slide_batch *batch, cld__ride *rides) {
    size_t size = batch->count * (sizeof(rider) + sizeof(rider *));
    group all = {setup, batch, rides, cld__allocate(cld__scratch(setup->work), size)};
    if (all.riders == NULL) {
        return CLD_NO_MEMORY;
    }
    all.queue = (rider **)(all.riders + batch->count);
    cld_status status = move_group(&all, world);
    cld__free(cld__scratch(setup->work), all.riders, size);
    return status;
}
