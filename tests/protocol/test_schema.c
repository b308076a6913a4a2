/* The check that every transcript's replies go through must itself notice each kind of mismatch. */
#include "tests/protocol/schema.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

static const struct {
    const char *request, *reply, *problem;
} MISMATCHES[] = {
    /* clang-format off */
    {JSON({"op":"move"}), JSON({"ok":true,"x":1}), "Done.x is not described"},
    {JSON({"op":"put"}), JSON({"id":1,"ok":true}), "Count.count is missing"},
    {JSON({"op":"put"}), JSON({"ok":true,"count":0.5}), "Count.count is no integer"},
    {JSON({"op":"put"}), JSON({"ok":true,"count":null}), "Count.count is no integer"},
    {JSON({"op":"auth"}), JSON({"ok":true,"access":"all"}), "Access.access is no AccessLevel"},
    {JSON({"op":"point-in"}), JSON({"ok":true,"inside":[1]}), "Inside.inside is no boolean"},
    {JSON({"op":"pairs"}), JSON({"ok":true,"pairs":[["a"]]}), "Pairs.pairs is no pair"},
    {JSON({"op":"nearest"}), JSON({"ok":true,"hits":[{"distance":1,"point":[0,0]}]}),
     "Neighbour.name is missing"},
    {JSON({"op":"get"}), JSON({"ok":true,"collider":{"parts":[{"points":[[0,"0"]]}]}}),
     "Part.points is no number"},
    /* clang-format on */
};

START_TEST(a_mismatch_is_named) {
    ck_assert_pstr_eq(schema_mismatch(MISMATCHES[_i].request, MISMATCHES[_i].reply),
                      MISMATCHES[_i].problem);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_mismatch_is_named, 0, sizeof MISMATCHES / sizeof *MISMATCHES);
}
