#include "server/rpc/stats.h"
#include "tests/support/suite.h"

START_TEST(percentiles_are_at_most_an_eighth_high) {
    static latencies times;
    ck_assert_uint_eq(latencies_percentile(&times, 0.5), 0);
    for (uint64_t nanoseconds = 1; nanoseconds <= 100000; nanoseconds++) {
        latencies_add(&times, nanoseconds, 1);
    }
    for (uint64_t exact = 1; exact < 100000; exact = exact * 3 + 1) {
        uint64_t found = latencies_percentile(&times, ((double)exact - 0.5) / 100000);
        ck_assert_uint_ge(found, exact);
        ck_assert_uint_le(found, exact + exact / 8);
    }
    ck_assert_uint_eq(latencies_percentile(&times, 1), 100000);
}
END_TEST

START_TEST(a_sample_counts_by_its_weight) {
    static latencies times;
    latencies_add(&times, 5, 16);
    latencies_add(&times, UINT64_MAX, 1);
    ck_assert_uint_eq(latencies_percentile(&times, 0.9), 5);
    ck_assert_uint_eq(times.longest, UINT64_MAX);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, percentiles_are_at_most_an_eighth_high);
    tcase_add_test(tests, a_sample_counts_by_its_weight);
}
