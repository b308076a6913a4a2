/* Freeing large worlds and long histories in instalments, and listing what they hold. */
#include "tests/world/audit.h"
#include "tests/world/scene.h"

enum { LEVEL_SIZE = 40000, INSTALMENT = 2000 };

static cld_world *new_level(test_allocator *memory) {
    cld_world *world = new_world(NULL, CLD_MAX_HISTORY, memory);
    put_level(world, LEVEL_SIZE, (cld_vec){0, 0});
    return world;
}

static bool free_instalment(cld_trash *trash) {
    trash->steps = INSTALMENT;
    return cld_trash_empty(trash);
}

/* Every block costs many steps, so an instalment frees far fewer blocks than it has steps. */
static void empty_by_instalments(cld_trash *trash, const test_allocator *memory) {
    ck_assert_uint_gt(trash->count, 0);
    for (bool empty = false; !empty;) {
        size_t before = memory->live_blocks;
        empty = free_instalment(trash);
        REQUIRE(memory->live_blocks < before && before - memory->live_blocks < INSTALMENT / 4,
                "from %zu blocks to %zu", before, memory->live_blocks);
    }
    ck_assert_uint_eq(trash->count, 0);
}

START_TEST(a_large_world_is_freed_in_instalments) {
    test_allocator memory = test_allocator_make(), list_memory = test_allocator_make();
    cld_trash trash = {.allocator = &list_memory.allocator};
    cld_world_discard(new_level(&memory), &trash);
    size_t left = memory.live_blocks;
    ck_assert(!cld_trash_empty(&trash));
    ck_assert_uint_eq(memory.live_blocks, left);
    empty_by_instalments(&trash, &memory);
    ck_assert_uint_eq(memory.live_bytes + list_memory.live_bytes, 0);
}
END_TEST

START_TEST(what_the_steps_cover_leaves_no_trash) {
    test_allocator memory = test_allocator_make();
    cld_trash trash = {.steps = 100000};
    cld_world *world = new_world(NULL, 8, &memory);
    put_level(world, 1000, (cld_vec){0, 0});
    cld_world_discard(world, &trash);
    ck_assert_uint_eq(trash.count + memory.live_bytes, 0);
}
END_TEST

START_TEST(without_room_for_its_list_the_trash_frees_at_once) {
    test_allocator memory = test_allocator_make(), list_memory = test_allocator_make();
    list_memory.fail_from = 1 + (size_t)_i;
    cld_trash trash = {.steps = INSTALMENT, .allocator = &list_memory.allocator};
    cld_world_discard(new_level(&memory), &trash);
    ck_assert_uint_ge(list_memory.requests, list_memory.fail_from);
    trash.steps = INT64_MAX;
    ck_assert(cld_trash_empty(&trash));
    ck_assert_uint_eq(memory.live_bytes + list_memory.live_bytes, 0);
}
END_TEST

static void move_scattered(cld_world *world, size_t round) {
    for (size_t i = 0; i < 40; i++) {
        cld_pose pose = {(double)(i * 20), (double)round, 0};
        MUST(cld_world_move(world, numbered("tile-", i * 1000).text, pose));
    }
}

/* The trash shares blocks with the present, which goes on changing. */
START_TEST(a_reset_or_a_gap_leaves_the_history_in_the_trash) {
    test_allocator memory = test_allocator_make();
    cld_trash trash = {.steps = INSTALMENT};
    cld_world *world = new_level(&memory);
    for (size_t round = 0; round < 500; round++) {
        move_scattered(world, round);
        tick(world, (cld_tick){.number = (int64_t)round, .trash = &trash});
    }
    ck_assert_uint_eq(trash.count, 0);
    tick(world, (cld_tick){.number = 1000000, .reset = _i == 0, .trash = &trash});
    ck_assert_uint_gt(trash.count, 0);
    size_t round = 1000;
    while (!free_instalment(&trash)) {
        move_scattered(world, ++round);
    }
    audit_world(world);
    ck_assert_double_eq(pose_of(cld_world_now(world), "tile-1000").y, (double)round);
    ck_assert_double_eq(pose_of(view_at(world, 1000000), "tile-1000").y, 499);
    cld_world_destroy(world);
    ck_assert_uint_eq(memory.live_bytes, 0);
}
END_TEST

static void count_block(void *user, const cld_allocator *allocator, size_t size) {
    test_allocator *found = user;
    found->live_blocks += allocator != NULL;
    found->live_bytes += allocator != NULL ? size : 0;
}

static void put_compound(cld_world *world, test_allocator *memory) {
    static const uint8_t BITS[] = {0x55, 0xaa, 0x55, 0xaa, 0x55, 0xaa, 0x55, 0xaa};
    cld_shape *mask = NULL, *compound = NULL;
    cld_shape_def def = {
        .type = CLD_MASK, .grid = {.columns = 7, .rows = 9, .bits = BITS}, .cell = 1};
    ck_assert_int_eq(cld_shape_create(&def, &memory->allocator, NULL, &mask), CLD_OK);
    cld_part parts[] = {{mask, {0, 0, 0}, "left"}, {mask, {9, 0, 1}, "right"}};
    def = (cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = 2};
    ck_assert_int_eq(cld_shape_create(&def, &memory->allocator, NULL, &compound), CLD_OK);
    cld_collider both[] = {{.name = "one", .shape = compound}, {.name = "two", .shape = compound}};
    ck_assert_int_eq(cld_world_put(world, both, 2, NULL), CLD_OK);
    cld_shape_release(compound);
    cld_shape_release(mask);
}

START_TEST(a_world_s_blocks_are_those_that_outlive_its_copy) {
    test_allocator memory = test_allocator_make(), copy_memory = test_allocator_make(), found = {0};
    cld_world *world = new_level(&memory);
    cld_world *copy = new_world(world, 0, &copy_memory);
    put_compound(world, &memory);
    for (size_t round = 0; round < 50; round++) {
        move_scattered(world, round);
        tick(world, (cld_tick){.number = (int64_t)round});
    }
    ck_assert_int_eq(cld_world_each_allocation(world, NULL, count_block, &found), CLD_OK);
    ck_assert_uint_lt(found.live_bytes, memory.live_bytes);
    cld_world_destroy(copy);
    ck_assert_uint_eq(found.live_bytes, memory.live_bytes);
    ck_assert_uint_eq(found.live_blocks, memory.live_blocks);
    ck_assert_int_eq(
        cld_world_each_allocation(world, &(cld_work){.steps = 1000}, count_block, &found),
        CLD_TOO_COSTLY);
    cld_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_world_s_blocks_are_those_that_outlive_its_copy);
    tcase_add_test(tests, a_large_world_is_freed_in_instalments);
    tcase_add_test(tests, what_the_steps_cover_leaves_no_trash);
    tcase_add_loop_test(tests, without_room_for_its_list_the_trash_frees_at_once, 0, 2);
    tcase_add_loop_test(tests, a_reset_or_a_gap_leaves_the_history_in_the_trash, 0, 2);
}
