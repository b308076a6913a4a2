#include "server/record/recent_shots.h"
#include "tests/support/failing_malloc.h"
#include "tests/support/suite.h"

/* A block that grew by doubling from the size of its first shot would be too large to reuse. */
START_TEST(two_blocks_serve_a_whole_match) {
    static const char SHOT[300];
    recent_shots shots = {0};
    for (size_t bytes = 0; bytes < (size_t)8 * RECENT_BLOCK_SIZE; bytes += sizeof SHOT) {
        ck_assert(recent_shots_add(&shots, (byte_span){SHOT, sizeof SHOT}));
        ck_assert_uint_eq(shots.blocks[1].encoded.capacity, RECENT_BLOCK_SIZE);
    }
    size_t kept = shots.blocks[0].encoded.length + shots.blocks[1].encoded.length;
    ck_assert_uint_eq(shots.total - shots.blocks[0].before, kept / sizeof SHOT);
    recent_shots_clear(&shots);
}
END_TEST

/* As in a match that nobody records or watches. */
START_TEST(a_shot_that_is_only_counted_allocates_nothing) {
    recent_shots shots = {0};
    failing_malloc_begin(1, true);
    bool kept = recent_shots_add(&shots, (byte_span){0});
    ck_assert(!failing_malloc_end());
    ck_assert(!kept);
    ck_assert_uint_eq(shots.total, 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_shot_that_is_only_counted_allocates_nothing);
    tcase_add_test(tests, two_blocks_serve_a_whole_match);
}
