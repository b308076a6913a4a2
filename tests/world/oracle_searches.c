/* The answers that searches and shots should give, by brute force. */
#include "tests/world/oracle.h"

enum { MOST_HITS = MODEL_NAMES * MODEL_NAMES / 2, MOST_IGNORED = 20 };

typedef struct query {
    stage *set;
    const snapshot *now;
    snapshot seen;
    cld_body bodies[MODEL_NAMES];
    cld_search search;
    const char *ignored[MOST_IGNORED];
    cld_hits hits;
    cld_hit expected[MOST_HITS];
    size_t count;
} query;

static bool listed(cld_names names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool share_any(cld_names a, cld_names b) {
    for (size_t i = 0; i < a.count; i++) {
        if (listed(b, a.items[i])) {
            return true;
        }
    }
    return false;
}

static bool same_text(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static const char *name_of(const query *q, size_t index) {
    return q->set->names[index].text;
}

static bool admitted(const query *q, size_t index, bool sensors) {
    const cld_collider *collider = &q->seen.items[index].collider;
    const cld_filter *filter = &q->search.filter;
    return q->seen.items[index].live && (sensors || !collider->sensor) &&
           !same_text(collider->name, q->search.self) && !listed(filter->ignore, collider->name) &&
           (filter->tags.count == 0 || share_any(filter->tags, collider->tags)) &&
           !share_any(filter->without, collider->tags);
}

static int compare_hits(const void *a, const void *b) {
    const cld_hit *first = a, *second = b;
    double gap = (first->t + first->distance) - (second->t + second->distance);
    int order = gap != 0 ? (gap > 0) - (gap < 0) : strcmp(first->name, second->name);
    return order == 0 && first->other != NULL ? strcmp(first->other, second->other) : order;
}

static bool same_hit(const cld_hit *a, const cld_hit *b) {
    return same_text(a->name, b->name) && same_text(a->other, b->other) &&
           same_text(a->part, b->part) && a->t == b->t && a->distance == b->distance &&
           a->point.x == b->point.x && a->point.y == b->point.y && a->normal.x == b->normal.x &&
           a->normal.y == b->normal.y && a->inside == b->inside && a->visible == b->visible;
}

/* Another collider at the contact can bury the face that was hit, and give the normal. */
static bool is_shared(const query *q, const cld_hit *hit) {
    bool near = false;
    for (size_t i = 0; i < q->set->name_count && !near; i++) {
        if (admitted(q, i, false) && !same_text(name_of(q, i), hit->name)) {
            MUST(cld_point_in(&q->bodies[i], hit->point,
                              4096 * cld_sight_tolerance(&q->bodies[i], hit->point), NULL, &near));
        }
    }
    return near;
}

static cld_status compare(query *q, const char *kind, cld_status status, size_t limit,
                          bool truncates) {
    if (status != CLD_OK) {
        REQUIRE(q->hits.count == 0 && q->hits.items == NULL, "seed %lu: %s", q->set->seed, kind);
        return status;
    }
    qsort(q->expected, q->count, sizeof(cld_hit), compare_hits);
    REQUIRE(q->hits.count == (q->count < limit ? q->count : limit), "seed %lu: %s gave %zu of %zu",
            q->set->seed, kind, q->hits.count, q->count);
    REQUIRE(q->hits.truncated == (truncates && q->count > limit), "seed %lu: %s", q->set->seed,
            kind);
    for (size_t i = 0; i < q->hits.count; i++) {
        cld_hit *got = &q->hits.items[i], *wanted = &q->expected[i];
        if (!same_hit(got, wanted) && is_shared(q, got)) {
            wanted->normal = got->normal;
        }
        REQUIRE(same_hit(got, wanted), "seed %lu: %s, hit %zu: %s at %.17g, not %s at %.17g",
                q->set->seed, kind, i, got->name, got->t + got->distance, wanted->name,
                wanted->t + wanted->distance);
    }
    cld_hits_free(&q->hits);
    return CLD_OK;
}

static void check_colliders(query *q) {
    for (size_t i = 0; i < q->set->name_count; i++) {
        const cld_collider *wanted = &q->seen.items[i].collider;
        cld_collider got;
        bool live = cld_view_get(&q->search.view, name_of(q, i), &got);
        REQUIRE(live == q->seen.items[i].live, "seed %lu: %s", q->set->seed, name_of(q, i));
        if (!live) {
            continue;
        }
        bool same = got.shape == wanted->shape && got.pose.x == wanted->pose.x &&
                    got.pose.y == wanted->pose.y && got.pose.angle == wanted->pose.angle &&
                    got.fit == wanted->fit && got.sensor == wanted->sensor &&
                    same_text(got.data, wanted->data) && got.tags.count == wanted->tags.count;
        for (size_t tag = 0; same && tag < got.tags.count; tag++) {
            same = same_text(got.tags.items[tag], wanted->tags.items[tag]);
        }
        REQUIRE(same, "seed %lu: %s", q->set->seed, name_of(q, i));
        q->bodies[i] = item_body(&q->seen.items[i]);
    }
}

static cld_status check_names(query *q) {
    static const char *const prefixes[] = {"", "n", "n1", "a-long-prefix-2", "\xc3", "z"};
    const char *prefix = prefixes[rng_bits(&q->set->random) % COUNT(prefixes)];
    const char *after = rng_int(&q->set->random, 0, 1) ? random_name(q->set) : NULL;
    for (size_t i = 0; i < q->set->name_count; i++) {
        if (admitted(q, i, true) && strncmp(name_of(q, i), prefix, strlen(prefix)) == 0 &&
            (after == NULL || strcmp(name_of(q, i), after) > 0)) {
            q->expected[q->count++] = (cld_hit){.name = name_of(q, i)};
        }
    }
    return compare(q, "names", cld_search_names(&q->search, prefix, after, &q->hits),
                   q->search.limit, true);
}

static cld_status check_overlap(query *q) {
    cld_body body = random_body(q->set);
    double margin = rng_int(&q->set->random, 0, 1) * rng_int(&q->set->random, 0, 9);
    for (size_t i = 0; i < q->set->name_count; i++) {
        bool collide = false;
        if (admitted(q, i, true)) {
            MUST(cld_collide(&body, &q->bodies[i], margin, NULL, &collide));
        }
        if (collide) {
            q->expected[q->count] = (cld_hit){.name = name_of(q, i)};
            MUST(cld_touched_part(&body, &q->bodies[i], margin, NULL,
                                  &q->expected[q->count++].part));
        }
    }
    return compare(q, "overlap", cld_search_overlap(&q->search, &body, margin, &q->hits),
                   q->search.limit, true);
}

static cld_status check_pairs(query *q) {
    size_t chosen[MODEL_NAMES], count = 0;
    for (size_t i = 0; i < q->set->name_count; i++) {
        chosen[count] = i;
        count += admitted(q, i, false);
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            bool collide = false;
            MUST(cld_collide(&q->bodies[chosen[a]], &q->bodies[chosen[b]], 0, NULL, &collide));
            if (collide) {
                q->expected[q->count++] =
                    (cld_hit){.name = name_of(q, chosen[a]), .other = name_of(q, chosen[b])};
            }
        }
    }
    return compare(q, "pairs", cld_search_pairs(&q->search, &q->hits), q->search.limit, true);
}

/* A ray from the mover's position, or with `swept` the mover itself. */
static void trace_all(query *q, const cld_body *mover, cld_vec to, bool swept, cld_stop stop) {
    cld_vec from = {mover->pose.x, mover->pose.y}, by = {to.x - from.x, to.y - from.y};
    for (size_t i = 0; i < q->set->name_count; i++) {
        cld_impact met = {0};
        if (admitted(q, i, false)) {
            MUST(swept ? cld_sweep(mover, by, &q->bodies[i], stop, 1, NULL, &met)
                       : cld_raycast(&q->bodies[i], from, to, 1, NULL, &met));
        }
        if (met.hit) {
            q->expected[q->count++] = (cld_hit){name_of(q, i), NULL,       met.part,   met.t, 0,
                                                met.point,     met.normal, met.inside, false};
        }
    }
}

static cld_status check_cast(query *q, bool swept) {
    cld_body mover = random_body(q->set);
    cld_vec from = {mover.pose.x, mover.pose.y}, to = random_point(q->set);
    to.x = rng_int(&q->set->random, 0, 4) == 0 ? from.x : to.x;
    to.y = rng_int(&q->set->random, 0, 4) == 0 ? from.y : to.y;
    bool all = rng_int(&q->set->random, 0, 1);
    trace_all(q, &mover, to, swept, CLD_STOP_AT_ENTRY);
    cld_vec by = {to.x - from.x, to.y - from.y};
    cld_status status = swept ? cld_search_sweep(&q->search, &mover, by, all, &q->hits)
                              : cld_search_ray(&q->search, from, to, all, &q->hits);
    return compare(q, swept ? "sweep" : "ray", status,
                   all && q->search.limit > 0 ? q->search.limit : 1, all);
}

static bool is_visible(const query *q, const cld_nearby *nearby, const cld_hit *hit) {
    bool blocks = false;
    for (size_t i = 0; !blocks && i < q->set->name_count; i++) {
        const item *one = &q->seen.items[i];
        if (one->live && !one->collider.sensor && share_any(nearby->blockers, one->collider.tags) &&
            !same_text(name_of(q, i), hit->name) && !same_text(name_of(q, i), q->search.self)) {
            MUST(cld_blocks_sight(&q->bodies[i], nearby->point, hit->point, NULL, &blocks));
        }
    }
    return !blocks;
}

static cld_status check_nearest(query *q) {
    rng *random = &q->set->random;
    cld_cone cone = {rng_real(random, -7, 7), 0};
    cone.spread = rng_real(random, 0, 3.5);
    cld_nearby nearby = {random_point(q->set), INFINITY, NULL, {NULL, 0}};
    nearby.within = rng_int(random, 0, 1) ? INFINITY : (double)rng_int(random, 0, 20);
    nearby.cone = rng_int(random, 0, 1) ? &cone : NULL;
    nearby.blockers = random_tags(q->set);
    for (size_t i = 0; i < q->set->name_count; i++) {
        cld_gap gap;
        if (admitted(q, i, false) &&
            cld_closest_point(&q->bodies[i], nearby.point, nearby.cone, NULL, &gap) == CLD_OK &&
            gap.distance <= nearby.within) {
            q->expected[q->count++] = (cld_hit){.name = name_of(q, i),
                                                .part = gap.part_b,
                                                .distance = gap.distance,
                                                .point = gap.on_b};
        }
    }
    qsort(q->expected, q->count, sizeof(cld_hit), compare_hits);
    size_t limit = q->search.limit > 0 ? q->search.limit : 1;
    for (size_t i = 0; i < q->count && i < limit; i++) {
        q->expected[i].visible = is_visible(q, &nearby, &q->expected[i]);
    }
    return compare(q, "nearest", cld_search_nearest(&q->search, &nearby, &q->hits), limit, false);
}

static void check_verdict(query *q, const cld_shot *shot, size_t target,
                          const cld_verdict *verdict) {
    const item *then = &q->seen.items[target], *now = &q->now->items[target];
    if (!then->live) {
        REQUIRE(verdict->reason == CLD_NO_TARGET, "seed %lu", q->set->seed);
        return;
    }
    REQUIRE(verdict->gone == (!now->live || now->life != then->life || now->jumps != then->jumps),
            "seed %lu", q->set->seed);
    cld_body ball = cld_body_make(q->set->shapes[0], (cld_pose){shot->from.x, shot->from.y, 0}, 0);
    cld_vec by = {shot->to.x - shot->from.x, shot->to.y - shot->from.y};
    cld_impact met;
    MUST(shot->radius > 0
             ? cld_sweep(&ball, by, &q->bodies[target], CLD_STOP_AT_TOUCH, 1, NULL, &met)
             : cld_raycast(&q->bodies[target], shot->from, shot->to, 1, NULL, &met));
    q->search.self = shot->target;
    trace_all(q, &ball, shot->to, shot->radius > 0, CLD_STOP_AT_TOUCH);
    qsort(q->expected, q->count, sizeof(cld_hit), compare_hits);
    /* Whether a shot leaves what it starts in is for the tests of verdicts. */
    if ((met.hit && met.inside) || (q->count > 0 && q->expected[0].inside)) {
        return;
    }
    /* A graze within half a skin counts, which can be this much sooner along a curve. */
    double slack = 1e-4 * sqrt(fabs(shot->from.x) + fabs(shot->from.y) + 1) / hypot(by.x, by.y);
    if (!met.hit) {
        REQUIRE(verdict->reason == CLD_MISS, "seed %lu", q->set->seed);
    } else if (verdict->reason == CLD_HIT) {
        REQUIRE(fabs(verdict->hit.t - met.t) < 1e-9 && (q->count == 0 || q->expected[0].t > met.t),
                "seed %lu: %.17g, not %.17g", q->set->seed, verdict->hit.t, met.t);
    } else {
        REQUIRE(verdict->reason == CLD_BLOCKED && q->count > 0 &&
                    fabs(verdict->hit.t - q->expected[0].t) < 1e-9 &&
                    verdict->hit.t <= met.t + slack,
                "seed %lu: reason %d at %.17g, target at %.17g, %zu blockers from %.17g",
                q->set->seed, verdict->reason, verdict->hit.t, met.t, q->count, q->expected[0].t);
    }
}

static cld_status check_shot(query *q) {
    size_t target = rng_bits(&q->set->random) % q->set->name_count;
    cld_pose aim = q->seen.items[target].collider.pose;
    cld_shot shot =
        cld_shot_make(name_of(q, target), random_point(q->set), (cld_vec){aim.x, aim.y});
    shot.rewind = q->search.view.past;
    shot.at = q->search.view.at;
    shot.radius = rng_int(&q->set->random, 0, 1);
    shot.filter = q->search.filter;
    cld_verdict verdict;
    cld_status status = cld_validate_hit(q->search.view.world, &shot, q->search.work, &verdict);
    if (status == CLD_OK) {
        check_verdict(q, &shot, target, &verdict);
    }
    REQUIRE(status == CLD_OK || verdict.reason != CLD_HIT, "seed %lu", q->set->seed);
    return status;
}

static void choose_search(query *q) {
    static const size_t limits[] = {0, 1, 2, 5, 40, 1000, SIZE_MAX};
    rng *random = &q->set->random;
    q->search.limit = limits[rng_bits(random) % COUNT(limits)];
    q->search.self = rng_int(random, 0, 2) == 0 ? random_name(q->set) : NULL;
    if (rng_int(random, 0, 1)) {
        cld_filter *filter = &q->search.filter;
        filter->tags = random_tags(q->set);
        filter->without = rng_int(random, 0, 2) == 0 ? random_tags(q->set) : filter->without;
        filter->ignore = (cld_names){q->ignored, (size_t)rng_int(random, 0, MOST_IGNORED)};
        for (size_t i = 0; i < filter->ignore.count; i++) {
            q->ignored[i] = random_name(q->set);
        }
    }
}

cld_status check_query(twin *pair, cld_work *work) {
    static query q;
    q.set = pair->stage;
    q.now = &pair->now;
    q.count = 0;
    q.search = (cld_search){.view = twin_moment(pair, &q.seen), .work = work};
    check_colliders(&q);
    choose_search(&q);
    int choice = rng_int(&q.set->random, 0, 31);
    if (choice < 3) {
        return choice == 0 ? check_pairs(&q) : check_names(&q);
    }
    if (choice < 10) {
        return check_overlap(&q);
    }
    if (choice < 22) {
        return check_cast(&q, choice < 15);
    }
    return choice < 27 ? check_nearest(&q) : check_shot(&q);
}
