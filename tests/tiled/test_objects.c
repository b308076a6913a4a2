/* Objects: their shapes, names, tags and properties. */
#include <math.h>

#include "tests/tiled/maps.h"

static void load_objects(const char *objects) {
    load(write_map(TILESET, object_layer(objects)));
}

static const struct {
    const char *members;
    cld_shape_type type;
    double left, top, right, bottom;
} figures[] = {
    {"'width':8,'height':4", CLD_RECT, 100, 50, 108, 54},
    {"'width':8,'height':4,'rotation':90", CLD_RECT, 96, 50, 100, 58},
    {"'width':8,'height':4,'rotation':-450", CLD_RECT, 100, 42, 104, 50},
    {"'width':'8','height':'4','ellipse':false", CLD_RECT, 100, 50, 108, 54},
    {"'width':0,'height':0", CLD_RECT, 100, 50, 100, 50},
    {"'point':true", CLD_POINT, 100, 50, 100, 50},
    {"'width':8,'height':8,'ellipse':true", CLD_CIRCLE, 100, 50, 108, 58},
    {"'width':8,'height':8,'ellipse':true,'rotation':180", CLD_CIRCLE, 92, 42, 100, 50},
    {"'ellipse':true", CLD_CIRCLE, 100, 50, 100, 50},
    {"'width':8,'height':4,'ellipse':true", CLD_POLYGON, 100, 50, 108, 54},
    {"'width':8,'ellipse':true", CLD_POLYGON, 100, 50, 108, 50},
    {"'width':8,'height':4,'capsule':true", CLD_CAPSULE, 100, 50, 108, 54},
    {"'width':4,'height':8,'capsule':true,'rotation':90", CLD_CAPSULE, 92, 50, 100, 54},
    {"'polygon':[{'x':0,'y':0},{'x':8,'y':0},{'x':0,'y':-4}]", CLD_POLYGON, 100, 46, 108, 50},
    {"'polyline':[{'x':0,'y':0},{'x':8,'y':4}],'rotation':90", CLD_POLYLINE, 96, 50, 100, 58},
    {"'polyline':[{'x':1,'y':1}]", CLD_POLYGON, 101, 51, 101, 51},
    {"'gid':2", CLD_COMPOUND, 100, 34, 116, 50},
    {"'gid':2,'width':8,'height':4,'rotation':90", CLD_COMPOUND, 100, 50, 104, 58},
    {"'gid':1,'width':32,'height':64", CLD_COMPOUND, 100, -14, 116, 2},
    {"'gid':2147483649,'width':32,'height':64", CLD_COMPOUND, 116, -14, 132, 2},
    {"'gid':1073741825,'width':32,'height':64", CLD_COMPOUND, 100, 34, 116, 50},
};

START_TEST(each_figure_is_anchored_and_turned_as_in_tiled) {
    load_objects(scratch_text("{'name':'it','x':100,'y':50,%s}", figures[_i].members));
    ck_assert_int_eq(shape_of("it").type, figures[_i].type);
    expect_bounds("it", figures[_i].left, figures[_i].top, figures[_i].right, figures[_i].bottom);
    ck_assert(loaded.y_down);
}
END_TEST

START_TEST(rotation_is_the_angle_and_quarter_turns_are_exact) {
    load_objects("{'name':'a','rotation':30},{'name':'b','width':1e6,'height':1,'rotation':270}");
    ck_assert_double_eq_tol(collider_named("a").pose.angle, M_PI / 6, 1e-15);
    ck_assert(holds_point("b", 0, -1e6) && holds_point("b", 1, -1e6));
    ck_assert(!holds_point("b", -1e-20, -1e6));
}
END_TEST

START_TEST(an_ellipse_is_within_a_thousandth_of_its_longer_radius) {
    load_objects("{'name':'e','x':-1000,'y':-900,'width':2000,'height':1800,'ellipse':true}");
    for (int i = 0; i < 720; i++) {
        double angle = i * M_PI / 360;
        ck_assert(holds_point("e", 999 * cos(angle), 899.1 * sin(angle)));
        ck_assert(!holds_point("e", 1000.001 * cos(angle), 900.001 * sin(angle)));
    }
    expect_note(LEVEL_LOADED, "object 'e': its curve becomes a polygon");
}
END_TEST

START_TEST(a_self_crossing_polygon_is_filled_even_odd) {
    load_objects(
        "{'name':'bow','polygon':[{'x':0,'y':0},{'x':4,'y':4},{'x':4,'y':0},{'x':0,'y':4}]}");
    ck_assert(holds_point("bow", 0.5, 2) && holds_point("bow", 3.5, 2));
    ck_assert(!holds_point("bow", 2, 0.5));
}
END_TEST

static const struct {
    const char *name;
    double x, y;
} alignments[] = {
    {"topleft", 0, 0},       {"top", -4, 0},         {"topright", -8, 0},   {"left", 0, -2},
    {"center", -4, -2},      {"right", -8, -2},      {"bottomleft", 0, -4}, {"bottom", -4, -4},
    {"bottomright", -8, -4}, {"unspecified", 0, -4},
};

START_TEST(tile_objects_follow_objectalignment) {
    load(write_map(
        scratch_text("{'objectalignment':'%s','tiles':[{'id':0," SOLID "}]}", alignments[_i].name),
        object_layer("{'name':'it','gid':1,'width':8,'height':4}")));
    expect_bounds("it", alignments[_i].x, alignments[_i].y, alignments[_i].x + 8,
                  alignments[_i].y + 4);
}
END_TEST

START_TEST(tile_objects_scale_the_offset_and_may_keep_their_aspect) {
    const char *layer = object_layer("{'name':'it','gid':1,'width':64,'height':32}");
    load(write_map("{'tileoffset':{'x':1,'y':2},'tiles':[{'id':0," SOLID "}]}", layer));
    expect_bounds("it", 4, -28, 68, 4);
    load(write_map("{'fillmode':'preserve-aspect-fit','tiles':[{'id':0," SOLID "}]}", layer));
    expect_bounds("it", 16, -32, 48, 0);
}
END_TEST

START_TEST(round_collision_shapes_stay_round_unless_stretched) {
    load(write_map("{'tiles':[{'id':0,'objectgroup':{'objects':["
                   "{'width':8,'height':8,'ellipse':true},"
                   "{'x':8,'width':8,'height':16,'capsule':true}]}}]}",
                   object_layer("{'name':'even','gid':1,'width':32,'height':32},"
                                "{'name':'wide','gid':1,'width':32,'height':16}")));
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(cld_shape_describe(shape_of("even").parts[i].shape).type,
                         i == 0 ? CLD_CIRCLE : CLD_CAPSULE);
        ck_assert_int_eq(cld_shape_describe(shape_of("wide").parts[i].shape).type, CLD_POLYGON);
    }
    expect_bounds("even", 0, -32, 32, 0);
    expect_bounds("wide", 0, -16, 32, 0);
    ck_assert(holds_point("wide", 31.9, -8) && !holds_point("wide", 31, -1));
    expect_note(LEVEL_LOADED, "tile 0: an oval collision shape becomes a polygon");
}
END_TEST

START_TEST(a_name_is_kept_only_when_nothing_else_has_it) {
    load(write_map(TILESET,
                   scratch_text("%s,%s", tile_layer(1, 1, "'data':[2]"),
                                object_layer("{'id':1,'name':'door'},{'id':2,'name':'twin'},"
                                             "{'id':3,'name':'twin'},{'id':4,'name':'ground'},"
                                             "{'id':5},{'id':6,'name':'things'},"
                                             "{'id':7,'name':'a\\ttab'}"))));
    ck_assert_str_eq(all_names(),
                     "door ground things things/2 things/3 things/4 things/5 things/7");
    expect_note(LEVEL_LOADED, "2 objects or tile layers are called 'twin'");
    expect_note(LEVEL_WARNING, "is named 'things/7': a name is 1 to 255 bytes");
    expect_note(LEVEL_LOADED, "object layer 'things': 7 markers (point)");
}
END_TEST

START_TEST(tags_are_the_layer_and_the_class) {
    load_objects("{'name':'a','type':'lava'},{'name':'b','class':'ice'},{'name':'c','type':''},"
                 "{'name':'d','type':'things'},{'name':'e','type':'\\t'}");
    ck_assert_str_eq(tags_of("a"), "things lava");
    ck_assert_str_eq(tags_of("b"), "things ice");
    ck_assert_str_eq(tags_of("c"), "things");
    ck_assert_str_eq(tags_of("d"), "things");
    ck_assert_str_eq(tags_of("e"), "things");
    expect_note(LEVEL_WARNING, "be a tag, and is left out");
    expect_data("a", NULL);
}
END_TEST

START_TEST(a_sensor_is_marked_on_the_object_its_layer_or_a_group) {
    load(write_map(
        "", "{'type':'objectgroup','name':'x','objects':[{'name':'a'," TRUE_PROPERTY(
                "sensor") "},"
                          "{'name':'b','properties':{'Trigger':'true'}},{'name':'c','properties':{'"
                          "sensor':false}},"
                          "{'name':'d','properties':{'sensor':'maybe'}}]},"
                          "{'type':'objectgroup','name':'y','properties':{'trigger':true},'objects'"
                          ":[{'name':'e'}]},"
                          "{'type':'group','name':'g','properties':{'sensor':true},'layers':["
                          "{'type':'objectgroup','name':'z','objects':[{'name':'f'}]}]}"));
    for (const char *name = "abcdef"; *name != '\0'; name++) {
        ck_assert_int_eq(collider_named(scratch_text("%c", *name)).sensor,
                         *name != 'c' && *name != 'd');
    }
    expect_note(LEVEL_WARNING, "a property 'sensor' is neither true nor false");
}
END_TEST

START_TEST(a_tile_object_can_be_solid_by_itself) {
    write_text("crate.tj", "{'type':'template','tileset':{'firstgid':1},"
                           "'object':{'gid':1," TRUE_PROPERTY("Collides") "}}");
    load(write_map(TILESET, object_layer("{'name':'rock','gid':3,'y':16,'width':32," SOLID "},"
                                         "{'name':'crate','template':'crate.tj'},"
                                         "{'name':'grass','gid':3}")));
    ck_assert_str_eq(all_names(), "crate rock");
    expect_bounds("rock", 0, 0, 32, 16);
}
END_TEST

START_TEST(what_is_no_collider_is_counted_in_the_report) {
    load(write_map(
        TILESET, scratch_text("{'type':'imagelayer','name':'sky'},%s",
                              object_layer("{'name':'sign','text':{'text':'Hi'}},{'id':8,'gid':3},"
                                           "{'name':'bare','polygon':[]}"))));
    ck_assert_str_eq(all_names(), "");
    expect_note(LEVEL_LOADED, "image layer 'sky': 1 skipped (no geometry)");
    expect_note(LEVEL_LOADED, "'things': 1 skipped (decoration), 2 skipped (no geometry)");
    expect_note(LEVEL_WARNING, "object 'bare' is skipped: it has no points");
    expect_note(LEVEL_WARNING, "nothing in the map is solid");
    ck_assert_uint_eq(count_warnings(), 2);
}
END_TEST

START_TEST(a_solid_layer_makes_its_tile_objects_solid) {
    load(write_map(TILESET, "{'type':'objectgroup','name':'o'," SOLID ",'objects':[{'gid':3}]}"));
    expect_bounds("o/1", 0, -16, 16, 0);
}
END_TEST

START_TEST(offsets_add_up_through_hidden_groups) {
    load(write_map(
        TILESET, scratch_text("{'type':'group','name':'a','offsetx':100,'visible':false,'layers':["
                              "{'type':'group','name':'b','offsetx':20,'offsety':0.5,'layers':["
                              "%s,%s]}]}",
                              tile_layer(1, 1, "'offsetx':3,'visible':false,'data':[2]"),
                              object_layer("{'name':'it','x':1,'point':true}"))));
    expect_bounds("ground", 123, 0.5, 139, 16.5);
    expect_bounds("it", 121, 0.5, 121, 0.5);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_figure_is_anchored_and_turned_as_in_tiled, 0, COUNT(figures));
    tcase_add_test(tests, rotation_is_the_angle_and_quarter_turns_are_exact);
    tcase_add_test(tests, an_ellipse_is_within_a_thousandth_of_its_longer_radius);
    tcase_add_test(tests, a_self_crossing_polygon_is_filled_even_odd);
    tcase_add_loop_test(tests, tile_objects_follow_objectalignment, 0, COUNT(alignments));
    tcase_add_test(tests, tile_objects_scale_the_offset_and_may_keep_their_aspect);
    tcase_add_test(tests, round_collision_shapes_stay_round_unless_stretched);
    tcase_add_test(tests, a_name_is_kept_only_when_nothing_else_has_it);
    tcase_add_test(tests, tags_are_the_layer_and_the_class);
    tcase_add_test(tests, a_sensor_is_marked_on_the_object_its_layer_or_a_group);
    tcase_add_test(tests, a_tile_object_can_be_solid_by_itself);
    tcase_add_test(tests, what_is_no_collider_is_counted_in_the_report);
    tcase_add_test(tests, a_solid_layer_makes_its_tile_objects_solid);
    tcase_add_test(tests, offsets_add_up_through_hidden_groups);
}
