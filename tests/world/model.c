#include "tests/world/model.h"

#include "tests/world/oracle.h"

static const char *const TAGS[MODEL_TAGS] = {"red", "wall", "blue"};

static int compare_labels(const void *a, const void *b) {
    return strcmp(a, b);
}

static void make_shapes(cld_shape **shapes) {
    static const cld_vec hook[] = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}};
    static const cld_vec arm[] = {{3, 0}, {9, 1}};
    static const uint8_t cells[] = {0xb7, 0x01};
    cld_shape **next = shapes;
    *next++ = circle(1);
    *next++ = rect(2, 2);
    *next++ = circle(0.01);
    *next++ = circle(7);
    *next++ = rect(-1, 3);
    *next++ = box(1, 1);
    *next++ = box(14, 9);
    *next++ = box(300, 0.5);
    *next++ = segment((cld_vec){-3, -3}, (cld_vec){5, 4});
    *next++ = shape_of((cld_shape_def){.type = CLD_POINT});
    *next++ = shape_of((cld_shape_def){.type = CLD_POLYGON, .points = hook, .point_count = 6});
    *next++ = shape_of((cld_shape_def){.type = CLD_HULL, .points = hook, .point_count = 6});
    *next++ = shape_of(
        (cld_shape_def){.type = CLD_CAPSULE, .points = arm, .point_count = 2, .radius = 0.25});
    *next++ = shape_of((cld_shape_def){.type = CLD_MASK, .cell = 1, .grid = {cells, 3, 3}});
    *next++ = rect(25, -20);
    cld_part parts[] = {{shapes[0], {0, 3, 0}, "head"}, {shapes[1], {-1, -1, 0}, "body"}};
    *next = shape_of((cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = 2});
}

void stage_open(stage *set, uint64_t seed) {
    static const cld_vec centers[] = {{0, 0}, {0, 0}, {-3e7, 1e5}, {9e11, -9e11}, {100, 100}};
    *set = (stage){.seed = seed, .random = {seed}, .center = centers[seed % COUNT(centers)]};
    set->name_count = seed % 3 == 0 ? 24 : MODEL_NAMES;
    set->spread = seed % 3 == 0 ? 12 : 60;
    for (size_t i = 0; i < set->name_count; i++) {
        set->names[i] = numbered(i % 3 == 0 ? "a-long-prefix-" : i % 3 == 1 ? "\xc3\xa9" : "n", i);
    }
    qsort(set->names, set->name_count, sizeof(label), compare_labels);
    make_shapes(set->shapes);
}

void stage_close(stage *set) {
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        cld_shape_release(set->shapes[i]);
    }
}

static bool one_in(stage *set, int odds) {
    return rng_int(&set->random, 1, odds) == 1;
}

static size_t random_index(stage *set, size_t count) {
    return (size_t)(rng_bits(&set->random) % count);
}

/* Half are whole numbers, which makes for ties and exact touches. */
cld_vec random_point(stage *set) {
    double spread = one_in(set, 50) ? 1e9 : one_in(set, 8) ? 2 : set->spread;
    double x = set->center.x + rng_real(&set->random, -spread, spread);
    double y = set->center.y + rng_real(&set->random, -spread, spread);
    return one_in(set, 2) ? (cld_vec){round(x), round(y)} : (cld_vec){x, y};
}

static cld_pose random_pose(stage *set) {
    cld_vec at = random_point(set);
    return (cld_pose){at.x, at.y, one_in(set, 3) ? rng_real(&set->random, -7, 7) : 0};
}

static cld_pose next_pose(stage *set, cld_pose pose) {
    if (set->steady && !one_in(set, 100)) {
        pose.x += rng_real(&set->random, -0.2, 0.6);
        pose.y += rng_real(&set->random, -0.4, 0.4);
        pose.angle += pose.angle != 0 ? rng_real(&set->random, -1, 1) : 0;
        return pose;
    }
    if (one_in(set, 6)) {
        return random_pose(set);
    }
    double stride = one_in(set, 8) ? 0 : one_in(set, 2) ? 0.1 : 4;
    pose.x += rng_real(&set->random, -stride, stride);
    pose.y += rng_real(&set->random, -stride, stride);
    pose.angle += one_in(set, 3) ? rng_real(&set->random, -1, 1) * (one_in(set, 2) ? 4 : 0.05) : 0;
    return pose;
}

cld_names random_tags(stage *set) {
    size_t start = random_index(set, MODEL_TAGS);
    return (cld_names){&TAGS[start], random_index(set, MODEL_TAGS - start + 1)};
}

const char *random_name(stage *set) {
    return set->names[random_index(set, set->name_count)].text;
}

static cld_collider random_collider(stage *set, size_t index) {
    cld_collider made = {.name = set->names[index].text};
    made.shape = set->shapes[random_index(set, MODEL_SHAPES)];
    made.pose = random_pose(set);
    made.fit = one_in(set, 6) ? (cld_fit)rng_int(&set->random, 1, 3) : CLD_FIT_EXACT;
    made.sensor = one_in(set, 12);
    made.tags = random_tags(set);
    made.data = one_in(set, 3) ? random_name(set) : NULL;
    return made;
}

cld_body random_body(stage *set) {
    return item_body(&(item){.collider = random_collider(set, 0)});
}

cld_body item_body(const item *one) {
    return cld_body_make(one->collider.shape, one->collider.pose, one->collider.fit);
}

twin *twin_create(stage *set, twin *base, test_allocator *memory) {
    twin *pair = calloc(1, sizeof *pair);
    REQUIRE(pair != NULL, "seed %lu", set->seed);
    pair->stage = set;
    pair->history = (uint32_t)rng_int(&set->random, 0, MODEL_FRAMES - 4);
    pair->world = new_world(base != NULL ? base->world : NULL, pair->history, memory);
    if (base != NULL) {
        pair->now = base->now;
    }
    return pair;
}

void twin_destroy(twin *pair) {
    cld_world_destroy(pair->world);
    free(pair);
}

static void model_put(stage *set, item *one, cld_collider collider) {
    one->life = one->live ? one->life : ++set->lives;
    one->live = true;
    one->collider = collider;
}

static cld_status put_some(twin *pair, cld_work *work) {
    stage *set = pair->stage;
    size_t count = one_in(set, 4) ? 1 + random_index(set, set->name_count / 2) : 1;
    size_t start = random_index(set, set->name_count);
    cld_collider colliders[MODEL_NAMES];
    for (size_t i = 0; i < count; i++) {
        /* 7 shares no factor with the number of names, so none comes twice. */
        size_t index = (start + 7 * i) % set->name_count;
        colliders[i] = random_collider(set, index);
        if (pair->now.items[index].live && one_in(set, 2)) {
            colliders[i].pose = next_pose(set, pair->now.items[index].collider.pose);
        }
    }
    cld_status status = cld_world_put(pair->world, colliders, count, work);
    for (size_t i = 0; status == CLD_OK && i < count; i++) {
        model_put(set, &pair->now.items[(start + 7 * i) % set->name_count], colliders[i]);
    }
    return status;
}

static cld_status move_or_delete(twin *pair, bool deleting) {
    stage *set = pair->stage;
    size_t index = random_index(set, set->name_count);
    item *one = &pair->now.items[index];
    cld_pose pose = next_pose(set, one->collider.pose);
    cld_status status = deleting ? cld_world_delete(pair->world, set->names[index].text)
                                 : cld_world_move(pair->world, set->names[index].text, pose);
    REQUIRE((status == CLD_NOT_FOUND) == !one->live, "seed %lu", set->seed);
    if (status == CLD_OK) {
        one->live = !deleting;
        one->collider.pose = pose;
    }
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

static cld_status delete_some(twin *pair) {
    cld_status status = CLD_OK;
    size_t count = one_in(pair->stage, 12) ? 2 * pair->stage->name_count : 1;
    for (size_t i = 0; status == CLD_OK && i < count; i++) {
        status = move_or_delete(pair, true);
    }
    return status;
}

static void record(twin *pair, bool reset) {
    if (reset || pair->frame_count == 0) {
        pair->frame_count = 0;
        pair->first_tick = pair->now.tick;
    }
    if (pair->frame_count == MODEL_FRAMES) {
        memmove(pair->frames, pair->frames + 1, --pair->frame_count * sizeof(snapshot));
    }
    pair->frames[pair->frame_count++] = pair->now;
}

static cld_status tick_once(twin *pair, cld_work *work) {
    stage *set = pair->stage;
    snapshot next = pair->now;
    cld_placement poses[MODEL_NAMES];
    const char *teleports[MODEL_NAMES];
    cld_tick request = {.poses = poses, .teleports = {teleports, 0}, .skip_missing = true};
    request.reset = one_in(set, 40);
    next.tick += request.reset ? -20 : one_in(set, 5) ? rng_int(&set->random, 2, 15) : 1;
    request.number = next.tick;
    int odds = set->steady || one_in(set, 4) ? 1 : 10;
    for (size_t i = 0; i < set->name_count; i++) {
        cld_pose *pose = &next.items[i].collider.pose;
        bool resting = set->steady && i % 8 == 0 && next.tick % 128 > 16;
        if (one_in(set, odds) && !resting) {
            cld_placement placement = {set->names[i].text, next_pose(set, *pose), one_in(set, 4)};
            poses[request.pose_count++] = placement;
            *pose = (cld_pose){placement.pose.x, placement.pose.y,
                               placement.keep_angle ? pose->angle : placement.pose.angle};
        }
        if (one_in(set, set->steady ? 400 : 20)) {
            teleports[request.teleports.count++] = set->names[i].text;
            next.items[i].jumps++;
        }
    }
    cld_tick_report report;
    cld_status status = cld_world_tick(pair->world, &request, work, &report);
    if (status == CLD_OK) {
        bool first = request.reset || pair->frame_count == 0;
        check_events(set, first ? NULL : &pair->frames[pair->frame_count - 1], &next, &report);
        pair->now = next;
        record(pair, request.reset);
    }
    cld_tick_report_free(&report);
    return status;
}

static cld_status hand_over(twin *pair) {
    stage *set = pair->stage;
    snapshot next = pair->now;
    bool copied = one_in(set, 2);
    cld_world *source = new_world(copied ? pair->world : NULL, 0, NULL);
    for (size_t i = 0; i < set->name_count; i++) {
        bool changed = one_in(set, copied ? 20 : 3);
        if (changed && one_in(set, 2)) {
            model_put(set, &next.items[i], random_collider(set, i));
        } else if (changed) {
            next.items[i].live = false;
            cld_world_delete(source, set->names[i].text);
        }
        if (next.items[i].live && (changed || !copied)) {
            MUST(cld_world_put(source, &next.items[i].collider, 1, NULL));
        }
    }
    cld_handover *handover = NULL;
    cld_status status = cld_handover_prepare(pair->world, source, &handover);
    if (status == CLD_OK && one_in(set, 4)) {
        cld_handover_cancel(handover);
    } else if (status == CLD_OK) {
        cld_handover_commit(handover);
        pair->now = next;
    }
    cld_world_destroy(source);
    return status;
}

cld_status twin_change(twin *pair, cld_work *work) {
    if (pair->stage->steady && one_in(pair->stage, 2)) {
        return tick_once(pair, work);
    }
    int choice = rng_int(&pair->stage->random, 0, 39);
    if (choice < 12) {
        return put_some(pair, work);
    }
    if (choice < 22) {
        return move_or_delete(pair, false);
    }
    if (choice < 29) {
        return delete_some(pair);
    }
    return choice < 39 ? tick_once(pair, work) : hand_over(pair);
}

item item_between(item earlier, item later, double share) {
    if (earlier.live && later.live && earlier.life == later.life && earlier.jumps == later.jumps) {
        cld_pose *pose = &earlier.collider.pose, to = later.collider.pose;
        pose->x += (to.x - pose->x) * share;
        pose->y += (to.y - pose->y) * share;
        pose->angle += remainder(to.angle - pose->angle, 2 * M_PI) * share;
    }
    return earlier;
}

cld_view twin_moment(twin *pair, snapshot *seen) {
    stage *set = pair->stage;
    int64_t oldest = 0, newest = 0;
    REQUIRE(cld_world_ticks(pair->world, &oldest, &newest) == (pair->frame_count > 0), "seed %lu",
            set->seed);
    if (pair->frame_count == 0 || one_in(set, 3)) {
        *seen = pair->now;
        return cld_world_now(pair->world);
    }
    int64_t edge = pair->now.tick - pair->history;
    REQUIRE(newest == pair->now.tick &&
                oldest == (edge > pair->first_tick ? edge : pair->first_tick),
            "seed %lu", set->seed);
    double at = rng_real(&set->random, (double)oldest, (double)newest);
    at = one_in(set, 4) ? round(at) : at;
    const snapshot *frame = &pair->frames[pair->frame_count - 1];
    while ((double)frame->tick > at) {
        frame--;
    }
    *seen = *frame;
    for (size_t i = 0; at > (double)frame->tick && i < set->name_count; i++) {
        double share = (at - (double)frame->tick) / (double)(frame[1].tick - frame->tick);
        seen->items[i] = item_between(frame->items[i], frame[1].items[i], share);
    }
    return view_at(pair->world, at);
}
