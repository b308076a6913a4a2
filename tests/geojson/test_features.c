#include "tests/import/loading.h"

#define POINT "'geometry':{'type':'Point','coordinates':[1,2]}"

static const char *write_features(const char *features) {
    return write_text("town.geojson",
                      scratch_text("{'type':'FeatureCollection','features':[\n%s]}", features));
}

START_TEST(features_become_colliders) {
    load(FIXTURES "park.geojson");
    ck_assert_str_eq(all_names(), "7 islands lawn park/4 path");
    expect_data("lawn", "{'name':'lawn','mown':true}");
    expect_data("7", NULL);
    expect_bounds("7", 3, 4, 3, 4);
    ck_assert(holds_point("lawn", 1, 1) && holds_point("lawn", 4, 5));
    ck_assert(!holds_point("lawn", 5, 5));
    ck_assert(holds_point("path", 5, -1) && !holds_point("path", 5, -2));
    ck_assert_uint_eq(shape_of("islands").part_count, 2);
    ck_assert(holds_point("islands", 21, 1) && !holds_point("islands", 25, 1));
    ck_assert_uint_eq(shape_of("park/4").part_count, 5);
    ck_assert(holds_point("park/4", -5, -5));
    expect_note(LEVEL_WARNING, "feature 'planned' is skipped: its geometry is null or empty");
    expect_note(LEVEL_LOADED, "GeoJSON with 5 colliders");
    ck_assert(!loaded.y_down);
}
END_TEST

START_TEST(names_come_from_id_then_name_then_place) {
    load(write_features("{'id':'a','properties':{'name':'b'}," POINT "},"
                        "{'id':null,'properties':{'name':'c'}," POINT "},"
                        "{'id':2.5," POINT "},{'properties':{'name':''}," POINT "},"
                        "{'id':'twin'," POINT "},{'properties':{'name':'twin'}," POINT "},"
                        "{'id':'a\\tb'," POINT "},{'id':10000000000," POINT "}"));
    ck_assert_str_eq(all_names(), "10000000000 2.5 a c town/3 town/4 town/5 town/6");
    expect_note(LEVEL_WARNING, "'twin' is named 'town/5': another feature has the same name");
    expect_note(LEVEL_WARNING, "is named 'town/6': a name is 1 to 255 bytes");
}
END_TEST

START_TEST(a_bare_feature_or_geometry_is_read) {
    load_text("one.json", "{'type':'Feature','id':'a'," POINT "}");
    ck_assert_str_eq(all_names(), "a");
    load_text("one.json", "{'type':'MultiPoint','coordinates':[[0,0]]}");
    ck_assert_int_eq(shape_of("one/0").type, CLD_COMPOUND);
}
END_TEST

static const char *const empty_geometries[] = {
    "null",
    "{'type':'Point','coordinates':[]}",
    "{'type':'LineString','coordinates':null}",
    "{'type':'Polygon','coordinates':[[]]}",
    "{'type':'MultiPolygon','coordinates':[[],[[]]]}",
    "{'type':'GeometryCollection','geometries':[]}",
};

START_TEST(an_empty_geometry_is_skipped_with_a_warning) {
    load(write_features(scratch_text("{'type':'Feature','geometry':%s}", empty_geometries[_i])));
    ck_assert_str_eq(all_names(), "");
    expect_note(LEVEL_WARNING, "line 2: feature 'town/0' is skipped");
}
END_TEST

START_TEST(empty_pieces_are_counted) {
    load_text("a.json", "{'type':'MultiPolygon','coordinates':[[],[[[0,0],[1,0],[0,1]],[]]]}");
    expect_note(LEVEL_WARNING, "feature 'a/0': skipped 2 empty pieces");
}
END_TEST

static const char *const refusals[][2] = {
    {"{'type':'Circle','coordinates':[0,0]}", "line 2: feature 'a': the geometry"},
    {"{'type':'Point','coordinates':[0]}", "expected a position"},
    {"{'type':'Point','coordinates':[0,null]}", "'y' has null for a number"},
    {"{'type':'Point','coordinates':[1e13,0]}", "at most 1e12"},
    {"{'type':'LineString','coordinates':[[0,0]]}", "two or more positions"},
    {"{'type':'Polygon','coordinates':[[0,0],[1,0],[0,1]]}", "expected a position"},
    {"{'type':'Polygon','coordinates':[3]}", "expected a list of positions"},
    {"{'type':'MultiPoint','coordinates':3}", "expected a list"},
    {"{'type':'GeometryCollection'}", "needs a list of geometries"},
    {"{'type':'Point','coordinates':[0,0],'coordinates':[1,1]}", "'coordinates'"},
};

START_TEST(a_bad_geometry_is_refused_with_its_cause) {
    expect_refusal(write_features(scratch_text("{'id':'a','geometry':%s}", refusals[_i][0])),
                   refusals[_i][1]);
}
END_TEST

START_TEST(long_ids_keep_their_digits) {
    load(write_features("{'id':617700169958293503,'properties':{'cell':-9007199254740993}," POINT
                        "},"
                        "{'id':617700169958293504," POINT "}"));
    ck_assert_str_eq(all_names(), "617700169958293503 617700169958293504");
    expect_data("617700169958293503", "{'cell':-9007199254740993}");
}
END_TEST

START_TEST(a_foreign_member_does_not_change_the_format) {
    load_text("a.json",
              "{'type':'Feature','tilewidth':8,'layers':[],'jsonVersion':1,'id':'a'," POINT "}");
    ck_assert_str_eq(all_names(), "a");
}
END_TEST

/* Holes in the triangle (0, 0), (30, 0), (0, 30). */
static const struct {
    const char *rings;
    bool overlap, outside;
} holes[] = {
    {"[[1,1],[5,1],[1,5]],[[5,1],[1,5],[5,5]]", false, false},
    {"[[9.9,20.1],[5,5],[9,5]]", false, false},
    {"[[1,1],[5,1],[1,5]],[[2,2],[9,2],[2,9]]", true, false},
    {"[[1,1],[9,1],[1,9]],[[2,2],[3,2],[2,3]]", true, false},
    {"[[1,1],[5,1],[1,5]],[[1,1],[5,1],[1,5]]", true, false},
    {"[[20,20],[25,20],[20,25]]", false, true},
    {"[[5,5],[40,5],[5,9]]", false, true},
    {"[[5,5],[40,5],[5,9]],[[6,1],[7,1],[6,12]]", true, true},
};

START_TEST(holes_may_touch_but_warn_if_they_overlap_or_lie_outside) {
    load_text("a.json", scratch_text("{'type':'Polygon','coordinates':[[[0,0],[30,0],[0,30]],%s]}",
                                     holes[_i].rings));
    ck_assert_int_eq(strstr(all_notes(), "two holes overlap") != NULL, holes[_i].overlap);
    ck_assert_int_eq(strstr(all_notes(), "outside its shell") != NULL, holes[_i].outside);
}
END_TEST

START_TEST(properties_and_selectors_give_features_their_roles) {
    const char *path =
        write_features("{'id':'a'," POINT "},{'id':'b','properties':{'solid':false}," POINT "},"
                       "{'id':'c','properties':{'class':'pond'}," POINT
                       "},{'id':'d','properties':{'floor':2}," POINT "}");
    select_as(ROLE_SENSOR, "class:pond");
    select_as(ROLE_SKIP, "property:floor=2");
    load(path);
    ck_assert_str_eq(all_names(), "a b c");
    ck_assert_str_eq(role_of("a"), "solid");
    ck_assert_str_eq(role_of("b"), "marker");
    ck_assert_str_eq(role_of("c"), "sensor");
    select_as(ROLE_MARKER, "town");
    load(path);
    expect_note(LEVEL_LOADED, "layer 'town': 4 markers (--marker town)");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, long_ids_keep_their_digits);
    tcase_add_test(tests, features_become_colliders);
    tcase_add_test(tests, names_come_from_id_then_name_then_place);
    tcase_add_test(tests, a_bare_feature_or_geometry_is_read);
    tcase_add_loop_test(tests, an_empty_geometry_is_skipped_with_a_warning, 0,
                        COUNT(empty_geometries));
    tcase_add_test(tests, empty_pieces_are_counted);
    tcase_add_loop_test(tests, a_bad_geometry_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, a_foreign_member_does_not_change_the_format);
    tcase_add_loop_test(tests, holes_may_touch_but_warn_if_they_overlap_or_lie_outside, 0,
                        COUNT(holes));
    tcase_add_test(tests, properties_and_selectors_give_features_their_roles);
}
