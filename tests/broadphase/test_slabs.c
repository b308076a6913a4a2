/* The slab test and the ranks, which both kinds of BVH use. */
#include "core/base/slabs.h"
#include "tests/support/macros.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { MAX_WIDTH = 16, CASES = 20000 };

typedef struct cast_case {
    cld_bounds mover, children[MAX_WIDTH];
    cld_vec by;
    float boxes[4 * MAX_WIDTH];
    cld__slabs slabs;
    uint32_t width, count;
} cast_case;

/* On a coarse grid, so that boxes often touch, and are entered at the same time. */
static cld_vec any_point(rng *random, double unit) {
    double x = rng_int(random, -4, 4) * unit;
    return (cld_vec){x, rng_int(random, -4, 4) * unit};
}

static cld_bounds any_bounds(rng *random, double unit) {
    cld_vec corner = any_point(random, unit);
    return bounds_between(corner, vec_add(corner, any_point(random, unit / 4)));
}

static void make_case(rng *random, cast_case *made) {
    double unit = ldexp(1, rng_int(random, -30, 30));
    made->width = 8 * (uint32_t)rng_int(random, 1, 2);
    made->count = (uint32_t)rng_int(random, 1, (int)made->width);
    made->mover = any_bounds(random, unit);
    made->by = any_point(random, 2 * unit);
    made->slabs = slabs_make(cld__aabbf_around(made->mover, ORIGIN), made->by);
    for (uint32_t i = 0; i < made->width; i++) {
        made->children[i] = any_bounds(random, unit);
        cld__aabbf box = i < made->count ? cld__aabbf_around(made->children[i], ORIGIN)
                                         : (cld__aabbf){INFINITY, INFINITY, -INFINITY, -INFINITY};
        made->boxes[i] = box.min_x;
        made->boxes[made->width + i] = box.min_y;
        made->boxes[2 * made->width + i] = box.max_x;
        made->boxes[3 * made->width + i] = box.max_y;
    }
}

/* The first 64th of the path at which the mover touches the child, or INFINITY. This is exact. */
static float first_touch(const cast_case *cast, uint32_t child) {
    for (int step = 0; step <= 64; step++) {
        cld_vec by = vec_scale(cast->by, step / 64.0);
        cld_bounds moved = {vec_add(cast->mover.min, by), vec_add(cast->mover.max, by)};
        if (bounds_overlap(moved, cast->children[child])) {
            return (float)step / 64;
        }
    }
    return INFINITY;
}

START_TEST(every_child_that_is_touched_comes_once_and_in_time) {
    rng random = {1};
    for (int i = 0; i < CASES; i++) {
        cast_case cast;
        make_case(&random, &cast);
        float ranks[MAX_WIDTH];
        uint32_t visited = 0;
        float rank = slabs_rank(cld__has_avx2(), &cast.slabs, cast.boxes, cast.width, 1, ranks);
        while (rank < INFINITY) {
            uint32_t lane = rank_lane(rank);
            REQUIRE(lane < cast.count && (visited >> lane & 1) == 0 &&
                        !rank_exceeds(rank, first_touch(&cast, lane) + FLT_MIN),
                    "case %d", i);
            visited |= 1U << lane;
            rank = rank_after(ranks, cast.width, rank);
        }
        for (uint32_t lane = 0; lane < cast.count; lane++) {
            REQUIRE((visited >> lane & 1) || first_touch(&cast, lane) == INFINITY, "case %d", i);
        }
    }
}
END_TEST

START_TEST(the_portable_kernel_gives_the_same_bytes) {
    rng random = {2};
    for (int i = 0; i < CASES; i++) {
        cast_case cast;
        make_case(&random, &cast);
        float limit = (float)rng_real(&random, 0, 1), chosen[MAX_WIDTH], portable[MAX_WIDTH];
        REQUIRE(slabs_rank(cld__has_avx2(), &cast.slabs, cast.boxes, cast.width, limit, chosen) ==
                    slabs_rank_portable(&cast.slabs, cast.boxes, cast.width, limit, portable),
                "case %d", i);
        for (uint32_t lane = 0; lane < cast.width; lane++) {
            REQUIRE(cld__float_bits(chosen[lane]) == cld__float_bits(portable[lane]), "case %d", i);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_child_that_is_touched_comes_once_and_in_time);
    tcase_add_test(tests, the_portable_kernel_gives_the_same_bytes);
}
