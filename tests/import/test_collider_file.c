/* Collider files in each of their forms. */
#include "server/base/buffer.h"
#include "tests/import/loading.h"
#include "tests/support/allocator.h"

static const char *const same_world[] = {
    "{'version':1,'colliders':{'wall':{'type':'rect','width':2,'height':1}}}",
    "{'$schema':'collider.schema.json','colliders':{'wall':{'width':2,'height':1}}}",
    "{'colliders':[{'name':'wall','type':'RECT','width':2,'height':1}],'version':1}",
    "[{'height':1,'width':2,'name':'wall'}]",
    "{'type':'Rect','width':2,'height':1}",
    "{'type':'polygon','x':'1','points':[['-1','0'],{'x':'1.0','y':'1e0'}]}",
    "{'$schema':'x','version':1,'name':'wall','width':2,'height':1}",
};

START_TEST(every_form_gives_the_same_world) {
    load_text("wall.json", same_world[_i]);
    ck_assert_str_eq(all_names(), "wall");
    expect_bounds("wall", 0, 0, 2, 1);
    expect_note(LEVEL_LOADED, "wall.json: collider file with 1 collider\n");
    expect_no_warning();
    ck_assert(!loaded.y_down);
}
END_TEST

START_TEST(a_pygrr_model_collides_as_its_hull) {
    load(FIXTURES "arrow.json");
    ck_assert_int_eq(collider_named("arrow").fit, CLD_FIT_HULL);
    ck_assert(holds_point("arrow", 0.5, 0));
    ck_assert(!holds_point("arrow", 400, 300));
    expect_no_warning();
}
END_TEST

START_TEST(point_and_polygon_are_told_from_geojson) {
    load_text("a.json", "{'type':'Point','x':3}");
    ck_assert_str_eq(all_names(), "a");
    load_text("a.json", "{'type':'Point','coordinates':[3,0]}");
    ck_assert_str_eq(all_names(), "a/0");
}
END_TEST

START_TEST(unknown_keys_are_warnings) {
    load_text("a.json", "{'author':'me','colliders':{\n'a':{'radius':1,\n'colour':2,'version':1},"
                        "\n'b':{'radius':1,'name':'c'}}}");
    ck_assert_str_eq(all_names(), "a b");
    expect_note(LEVEL_WARNING, "a.json: line 1: unknown key 'author'");
    expect_note(LEVEL_WARNING, "line 3: collider 'a': unknown key 'colour'");
    expect_note(LEVEL_WARNING, "collider 'a': unknown key 'version'");
    expect_note(LEVEL_WARNING, "line 4: collider 'b': its name 'c' is ignored");
}
END_TEST

START_TEST(a_flood_of_warnings_is_summed_up) {
    buffer text = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_printf(&text, "%c{'name':'c%d','radius':1,'colour':1}", i == 0 ? '[' : ',', i);
    }
    buffer_add_text(&text, "]");
    load_text("many.json", buffer_text(&text));
    buffer_free(&text);
    ck_assert_uint_eq(cld_world_count(loaded.world), 1000);
    expect_note(LEVEL_WARNING, "collider 'c19'");
    expect_note(LEVEL_WARNING, "and 980 more like this: collider 'c20'");
    ck_assert_ptr_null(strstr(all_notes(), "c21"));
}
END_TEST

START_TEST(an_empty_file_of_colliders_warns) {
    load_text("a.json", "{'colliders':{}}");
    expect_note(LEVEL_WARNING, "the file has no collider");
}
END_TEST

static const char *const refusals[][2] = {
    {"{'colliders':{\n'a':{'radius':1},\n'b':{\n'radius':-1}}}", "line 4: collider 'b': "},
    {"{'colliders':{'a':{'radius':1},\n'a':{'radius':2}}}",
     "line 2: two colliders are named 'a' (the first is on line 1)"},
    {"[{'name':'a','radius':1},{'name':'a','radius':1}]", "two colliders are named 'a'"},
    {"[{'name':'a','radius':1},\n{'radius':1}]", "line 2: collider 2 of the list needs a 'name'"},
    {"{'colliders':{'a':{'radius':1,'radius':2}}}", "collider 'a': "},
    {"{'colliders':{},\n'colliders':{}}", "'colliders'"},
    {"{'version':2,'colliders':{}}", "version 2 is unknown"},
    {"{'version':'new','colliders':{}}", "'version' must be a number"},
    {"{'colliders':{'':{'radius':1}}}", "must be 1 to 255 bytes"},
    {"{'colliders':{'a\\tb':{'radius':1}}}", "no control characters"},
    {"{'colliders':{'a':{'radius':1,'tags':['']}}}", "collider 'a': "},
    {"{'colliders':3}", "colliders must be an object"},
    {"{'wall':{'radius':1}}", "this is no collider file"},
    {"7", "this is no collider file"},
    {" \r\n", "the file is empty"},
    {"{'colliders':{\n'a':{'radius':1},}}", "line 2, column"},
    {"{'colliders':{\n// none\n}}", "comment"},
    {"{'colliders':{'a':{'radius':'1,5'}}}", "must be a number"},
    {"{'colliders':{'a':{'radius':'1e13'}}}", "at most 1e12"},
    {"{'colliders':{'a':{'radius':1", "line 1, column"},
};

START_TEST(a_bad_file_is_refused_with_its_cause) {
    expect_refusal(write_text("bad.json", refusals[_i][0]), refusals[_i][1]);
}
END_TEST

/* A square mask in little text: one long row, and empty ones below it. */
static const char *ragged_mask(size_t side) {
    buffer rows = {0};
    buffer_printf(&rows, "'%*s'", (int)side, "#");
    for (size_t row = 1; row < side; row++) {
        buffer_add_text(&rows, ",''");
    }
    const char *mask = scratch_text("{'type':'mask','rows':[%s]}", buffer_text(&rows));
    buffer_free(&rows);
    return mask;
}

START_TEST(too_many_padded_rows_are_refused_before_any_mask_is_built) {
    test_allocator memory = test_allocator_make();
    load_options.allocator = &memory.allocator;
    load_text("none.json", "[]");
    size_t for_a_world = memory.requests;
    const char *mask = ragged_mask(12000);
    expect_refusal(
        write_text("two.json", scratch_text("{'colliders':{'a':%s,\n'b':%s}}", mask, mask)),
        "line 2: with each row as long as");
    ck_assert_uint_eq(memory.requests, 2 * for_a_world);
    expect_refusal(write_text("one.json", ragged_mask(16385)), "limit of 256 MiB; split the masks");
    unload();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, too_many_padded_rows_are_refused_before_any_mask_is_built);
    tcase_add_loop_test(tests, every_form_gives_the_same_world, 0, COUNT(same_world));
    tcase_add_test(tests, a_pygrr_model_collides_as_its_hull);
    tcase_add_test(tests, point_and_polygon_are_told_from_geojson);
    tcase_add_test(tests, unknown_keys_are_warnings);
    tcase_add_test(tests, a_flood_of_warnings_is_summed_up);
    tcase_add_test(tests, an_empty_file_of_colliders_warns);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_its_cause, 0, COUNT(refusals));
}
