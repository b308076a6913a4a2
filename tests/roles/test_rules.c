/* What becomes solid, a sensor, a marker or nothing: by default, and by selectors. */
#include "core/base/vec.h"
#include "server/import/report.h"
#include "server/roles/names.h"
#include "tests/tiled/maps.h"

/* Gid 1 is plain, 2 solid, 3 and 4 the same lava, 5 water, 6 one-way, 7 not solid, and 8 has a
 * solid trunk with a sensor above it. */
#define TILES                                                                                      \
    "{'firstgid':1,'tilecount':8,'tiles':[{'id':1,'properties':{'solid':true}},"                   \
    "{'id':2,'type':'lava','properties':{'solid':true,'damage':5}},"                               \
    "{'id':3,'type':'lava','properties':{'solid':true,'damage':5}},"                               \
    "{'id':4,'type':'water','properties':{'sensor':true}},"                                        \
    "{'id':5,'properties':{'OneWay':true}},{'id':6,'properties':{'collides':false}},"              \
    "{'id':7,'type':'tree','properties':{'hp':9},'objectgroup':{'objects':["                       \
    "{'name':'trunk','y':8,'width':16,'height':8},"                                                \
    "{'width':16,'height':4,'type':'shade','properties':{'sensor':true,'hp':1}}]}}]}"

#define BOX "'width':8,'height':8"

static const char *tiles(const char *name, const char *gids, const char *members) {
    int count = 1;
    for (const char *at = gids; *at != '\0'; at++) {
        count += *at == ',';
    }
    return scratch_text("{'type':'tilelayer','name':'%s','width':%d,'height':1,'data':[%s]%s}",
                        name, count, gids, members);
}

static const char *objects(const char *name, const char *list) {
    return scratch_text("{'type':'objectgroup','name':'%s','objects':[%s]}", name, list);
}

static void load_layers(const char *first, const char *second) {
    load(write_map(TILES, second != NULL ? scratch_text("%s,%s", first, second) : first));
}

static const struct {
    const char *name;
    tristate collision, wall;
} names[] = {
    {"Collision", STATED_TRUE, UNSTATED},
    {"ground-collisions", STATED_TRUE, UNSTATED},
    {"COLLIDERS", STATED_TRUE, UNSTATED},
    {"collisionmap2", STATED_TRUE, UNSTATED},
    {"volcano collision", STATED_TRUE, UNSTATED},
    {"Cannon_Collider", STATED_TRUE, UNSTATED},
    {"collision offsets", STATED_TRUE, UNSTATED},
    {"no-collision", STATED_FALSE, UNSTATED},
    {"treesNoCollision", STATED_FALSE, UNSTATED},
    {"NOCOLLISIONS", STATED_FALSE, UNSTATED},
    {"non_colliders", STATED_FALSE, UNSTATED},
    {"collisionless", STATED_FALSE, UNSTATED},
    {"Collision-Free", STATED_FALSE, UNSTATED},
    {"Walls", UNSTATED, STATED_TRUE},
    {"stoneWall2", UNSTATED, STATED_TRUE},
    {"SolidRock", UNSTATED, STATED_TRUE},
    {"NonSolid", UNSTATED, STATED_FALSE},
    {"wallpaper", UNSTATED, UNSTATED},
    {"swallow", UNSTATED, UNSTATED},
    {"", UNSTATED, UNSTATED},
};

START_TEST(names_are_read_word_by_word) {
    for (size_t i = 0; i < COUNT(names); i++) {
        ck_assert_msg(name_says_collision(names[i].name) == names[i].collision &&
                          name_says_wall(names[i].name) == names[i].wall,
                      "%s", names[i].name);
    }
}
END_TEST

START_TEST(a_collision_layer_is_solid_and_makes_unmarked_objects_markers) {
    load_layers(objects("events", "{'name':'warp'," BOX "},{'name':'crate'," BOX "," SOLID "}"),
                scratch_text("%s,%s,%s", tiles("Collision", "1,7,1", ""),
                             tiles("no-collision", "1", ""),
                             objects("colliders", "{'name':'rock'," BOX "}")));
    ck_assert_str_eq(all_names(), "Collision crate rock warp");
    ck_assert(holds_point("Collision", 40, 8) && !holds_point("Collision", 24, 8));
    ck_assert_str_eq(role_of("warp"), "marker");
    ck_assert_str_eq(role_of("crate"), "solid");
    ck_assert_str_eq(role_of("rock"), "solid");
    expect_note(LEVEL_LOADED, "'Collision': 2 solid (name says collision), 1 skipped (solid is");
    expect_no_warning();
}
END_TEST

START_TEST(a_collision_layer_with_solid_tiles_keeps_its_decoration) {
    load_layers(tiles("Collision", "1,2", ""), NULL);
    expect_bounds("Collision", 16, 0, 32, 16);
    expect_note(
        LEVEL_WARNING,
        "has 1 unmarked tile, taken for decoration; to make them solid, pass --solid Collision");
}
END_TEST

START_TEST(unmarked_objects_stay_solid_with_one_warning_for_each_layer) {
    const char *events = objects("warp zones", "{'name':'a'," BOX "},{'name':'b'," BOX "}");
    load_layers(objects("level", "{'name':'a'," BOX "},{'name':'spawn'}"), tiles("decor", "1", ""));
    ck_assert_str_eq(role_of("a"), "solid");
    expect_no_warning();
    load_layers(objects("level", "{'type':'LevelExit'," BOX "},{'name':'spawn'}"), NULL);
    expect_note(LEVEL_WARNING, "or give each a bool property solid to confirm it");
    load_layers(events, NULL);
    ck_assert_uint_eq(count_warnings(), 1);
    load_layers(objects("level", "{" BOX "}"), tiles("ground", "2", ""));
    expect_note(LEVEL_WARNING, "or --solid level to confirm it");
    load_layers(events, scratch_text("%s,%s", tiles("ground", "1,2", ""), tiles("decor", "1", "")));
    ck_assert_str_eq(role_of("a"), "solid");
    ck_assert_ptr_nonnull(
        strstr(all_notes(), "pass --marker 'warp zones' or --sensor 'warp zones'"));
    ck_assert_uint_eq(count_warnings(), 1);

    /* The flag marks the walls, so the layer's name plays no part. */
    select_as(ROLE_SOLID, "Collision");
    load_layers(events, tiles("Collision", "1", ""));
    ck_assert_str_eq(role_of("a"), "solid");
    ck_assert_uint_eq(count_warnings(), 1);
    select_as(ROLE_MARKER, "warp zones");
    load_layers(events, tiles("Collision", "1", ""));
    ck_assert_str_eq(role_of("a"), "marker");
    expect_no_warning();
}
END_TEST

START_TEST(a_layer_named_walls_that_gives_none_warns) {
    load_layers(tiles("Walls", "1", ""), objects("spawns", "{" BOX "}"));
    expect_note(LEVEL_WARNING, "pass --solid Walls");
    load_layers(tiles("Walls", "1", ""), tiles("collisions", "1", ""));
    expect_no_warning();
    load_layers(objects("Walls", "{" BOX "}"), tiles("collisions", "1", ""));
    expect_note(LEVEL_WARNING, "taken for markers; to make them solid, pass --solid Walls");
}
END_TEST

START_TEST(a_class_named_like_walls_that_is_not_solid_warns) {
    const char *set = "{'tiles':[{'id':0,'type':'wall'},{'id':1,'type':'Collision box'}]}";
    const char *collision = tiles("Collision", "3", "");
    load(write_map(set, scratch_text("%s,%s", tiles("g", "1", ""), objects("o", "{" BOX "}"))));
    expect_note(LEVEL_WARNING, "pass --solid class:wall to change that, or --skip class:wall");
    load(write_map(set, scratch_text("%s,%s", tiles("g", "1", ""), collision)));
    expect_no_warning();
    const char *both = write_map(set, scratch_text("%s,%s", tiles("g", "2,1", ""), collision));
    load(both);
    ck_assert_ptr_nonnull(strstr(all_notes(), "pass --solid class:'Collision box' to"));
    select_as(ROLE_SKIP, "class:Collision box");
    load(both);
    expect_no_warning();
    load(write_map(set, scratch_text("%s,%s,%s", objects("o", "{'type':'wall'," BOX "}"), collision,
                                     tiles("g", "2", ""))));
    expect_note(LEVEL_WARNING, "pass --solid class:wall to change that, or --marker class:wall");
    ck_assert_uint_eq(count_warnings(), 1);
}
END_TEST

START_TEST(unmarked_objects_beside_an_empty_collision_layer_warn) {
    load_layers(tiles("Collision", "0", ""), objects("o", "{" BOX "}"));
    expect_note(LEVEL_WARNING, "1 unmarked object will block");
}
END_TEST

START_TEST(a_nameless_layer_is_selected_as_the_report_calls_it) {
    select_as(ROLE_SOLID, "layer");
    load_layers(tiles("", "1", ""), NULL);
    expect_bounds("layer", 0, 0, 16, 16);
}
END_TEST

START_TEST(a_suggested_flag_can_be_pasted_into_a_shell) {
    ck_assert_str_eq(shell_quote("ground-2").text, "ground-2");
    ck_assert_str_eq(shell_quote("Bob's $HOME").text, "'Bob'\\''s $HOME'");
}
END_TEST

static const char *const object_roles[][2] = {
    {BOX ",'properties':{'solid':false}", "marker"},
    {BOX ",'properties':{'Collidable':'false'}", "marker"},
    {BOX ",'properties':{'solid':false,'collides':true}", "solid"},
    {BOX ",'properties':{'solid':false,'trigger':true}", "sensor"},
    {"'point':true", "marker"},
    {"'width':0,'height':0", "marker"},
    {"'width':0,'height':8", "solid"},
    {"'point':true," SOLID, "solid"},
    {"'point':true,'properties':{'sensor':true}", "sensor"},
    {"'gid':2,'properties':{'solid':false}", "marker"},
    {"'gid':1,'properties':{'collidable':true}", "solid"},
    {"'gid':5", "sensor"},
};

START_TEST(an_object_has_the_role_that_it_states) {
    load_layers(objects("o", scratch_text("{'name':'it',%s}", object_roles[_i][0])), NULL);
    ck_assert_str_eq(role_of("it"), object_roles[_i][1]);
}
END_TEST

START_TEST(solid_false_empties_a_tile_or_a_layer) {
    load_layers(tiles("a", "1,7", "," SOLID), tiles("b", "2", ",'properties':{'solid':false}"));
    ck_assert_str_eq(all_names(), "a");
    expect_bounds("a", 0, 0, 16, 16);
}
END_TEST

START_TEST(cells_merge_only_with_their_like_and_carry_class_and_data) {
    load_layers(tiles("g", "2,2,3,4,3,2,8", ""), NULL);
    ck_assert_uint_eq(shape_of("g").part_count, 4);
    cld_part lava = part_at("g", 40, 8);
    ck_assert_double_eq(cld_shape_describe(lava.shape).width, 48);
    ck_assert_str_eq(lava.label, "lava");
    ck_assert_str_eq(lava.data, "{\"solid\":true,\"damage\":5}");
    ck_assert_ptr_null(part_at("g", 8, 8).label);
    ck_assert_str_eq(part_at("g", 100, 12).label, "trunk");
    ck_assert_str_eq(part_at("g", 100, 12).data, "{\"hp\":9}");
}
END_TEST

START_TEST(sensor_tiles_and_shapes_stand_beside_the_layer) {
    load_layers(tiles("g", "2,5,5,8", ",'offsety':100"), objects("o", "{'name':'oak','gid':8}"));
    ck_assert_str_eq(all_names(), "g g/sensor/shade g/sensor/water oak oak/sensor/shade");
    ck_assert_str_eq(role_of("g/sensor/water"), "sensor");
    ck_assert_str_eq(tags_of("g/sensor/water"), "g water");
    expect_bounds("g/sensor/water", 16, 100, 48, 116);
    ck_assert(!holds_point("g", 24, 108) && !holds_point("g", 56, 102));
    ck_assert_str_eq(part_at("g/sensor/shade", 56, 102).data, "{\"sensor\":true,\"hp\":1}");
    expect_bounds("oak", 0, -8, 16, 0);
    ck_assert_str_eq(role_of("oak/sensor/shade"), "sensor");
    ck_assert_str_eq(part_at("oak/sensor/shade", 8, -14).label, "tree");
}
END_TEST

START_TEST(a_sensor_layer_takes_its_solid_tiles_or_else_all) {
    const char *sensor = ",'properties':{'sensor':true}";
    load_layers(tiles("a", "1,2", sensor), tiles("b", "1,1", sensor));
    expect_bounds("a", 16, 0, 32, 16);
    expect_bounds("b", 0, 0, 32, 16);
    ck_assert(collider_named("a").sensor && collider_named("b").sensor);
}
END_TEST

START_TEST(one_way_things_are_solid_from_the_top_of_the_screen) {
    load_layers(
        "{'type':'tilelayer','name':'g','width':3,'height':2,'data':[6,1073741830,2,6,6,2]}",
        scratch_text("%s,%s", tiles("ledges", "1", ",'properties':{'one_way':true}"),
                     objects("o", "{'name':'a','rotation':90," BOX ",'properties':{'oneway':1}},"
                                  "{'name':'b','gid':6,'rotation':180}")));
    cld_vec up = {0, -1};
    ck_assert_uint_eq(shape_of("g").part_count, 3); /* the rows don't merge with each other */
    ck_assert(vec_equal(part_at("g", 24, 8).one_way, up));
    ck_assert(vec_equal(part_at("g", 40, 8).one_way, ORIGIN));
    ck_assert(vec_equal(part_at("ledges", 8, 8).one_way, up));
    ck_assert(vec_equal(collider_named("a").one_way, (cld_vec){-1, 0}));
    ck_assert(vec_equal(shape_of("b").parts[0].one_way, (cld_vec){0, 1}));
}
END_TEST

/* A selector, and the colliders that are left when it skips. */
static const char *const skips[][2] = {
    {"Props [old]", "g props"},
    {"props", "crate g lamp"},
    {"PROP*", "g"},
    {"inside", "g props"},
    {"class:LAMP*", "crate g props"},
    {"class:furniture", "g props"},
    {"class:lava", "crate lamp props"},
    {"property:damage", "crate lamp props"},
    {"property:damage=5.0", "crate lamp props"},
    {"property:Lit", "crate g props"},
    {"property:lit=false", "g lamp props"},
    {"property:loot=key", "g lamp props"},
};

START_TEST(selectors_match_layers_classes_and_properties) {
    select_as(ROLE_SKIP, skips[_i][0]);
    load_layers(scratch_text("%s,%s", tiles("g", "3", ""), tiles("props", "2", "")),
                "{'type':'group','name':'inside','layers':[{'type':'objectgroup'," SOLID
                ",'name':'Props [old]','class':'furniture','objects':["
                "{'name':'lamp','type':'lamp2','properties':{'lit':true}},"
                "{'name':'crate','properties':{'lit':false,'damage':0,'loot':['gem','key']}}]}]}");
    ck_assert_str_eq(all_names(), skips[_i][1]);
    ck_assert_ptr_null(strstr(all_notes(), "matches no"));
}
END_TEST

START_TEST(the_last_selector_wins_and_any_beats_the_file) {
    select_as(ROLE_MARKER, "class:lava");
    select_as(ROLE_SOLID, "g");
    select_as(ROLE_SENSOR, "property:hp=9");
    select_as(ROLE_SKIP, "class:ice");
    load_layers(tiles("g", "1,3,5,7,8", ""), tiles("h", "3,2", ""));
    ck_assert_str_eq(all_names(), "g g/sensor/shade g/sensor/tree h h/marker/lava");
    expect_bounds("g", 0, 0, 64, 16);
    expect_bounds("g/sensor/tree", 64, 8, 80, 16);
    ck_assert_str_eq(role_of("h/marker/lava"), "marker");
    expect_note(LEVEL_LOADED, "'g': 4 solid (--solid g), 1 sensor (--sensor property:hp=9)");
    expect_note(LEVEL_WARNING, "--skip 'class:ice' matches no layer, class or property");
    ck_assert_uint_eq(count_warnings(), 1);
}
END_TEST

START_TEST(a_selected_layer_keeps_its_name_and_its_tiles_shapes) {
    select_as(ROLE_MARKER, "g");
    load_layers(tiles("g", "1,8", ""), NULL);
    ck_assert_str_eq(all_names(), "g");
    ck_assert_str_eq(role_of("g"), "marker");
    ck_assert(holds_point("g", 8, 6) && !holds_point("g", 24, 6));
}
END_TEST

START_TEST(edges_frame_a_finite_map_and_the_tiles_of_an_infinite_one) {
    load_options.edges = true;
    load_text("a.tmj", "{'type':'map','width':3,'height':2,'tilewidth':16,'tileheight':8}");
    expect_bounds("a/edges", -16, -8, 64, 24);
    ck_assert_str_eq(tags_of("a/edges"), "edges");
    ck_assert(holds_point("a/edges", 48, 8) && holds_point("a/edges", -1, -1));
    ck_assert(!holds_point("a/edges", 47.9, 15.9) && !holds_point("a/edges", 0.1, 0.1));
    load_text("a.tmj", "{'type':'map','infinite':true,'width':3,'height':2,'tilewidth':16,"
                       "'tileheight':8,'tilesets':[{}],'layers':[{'type':'tilelayer','name':'g',"
                       "'chunks':[{'x':-4,'y':2,'width':4,'height':1,'data':[0,1,1,0]}]}]}");
    expect_bounds("a/edges", -64, 8, 0, 32);
    load(write_map("", ""));
    expect_note(LEVEL_WARNING, "--edges: the map has no size");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, names_are_read_word_by_word);
    tcase_add_test(tests, a_collision_layer_is_solid_and_makes_unmarked_objects_markers);
    tcase_add_test(tests, a_collision_layer_with_solid_tiles_keeps_its_decoration);
    tcase_add_test(tests, unmarked_objects_stay_solid_with_one_warning_for_each_layer);
    tcase_add_test(tests, a_layer_named_walls_that_gives_none_warns);
    tcase_add_test(tests, a_class_named_like_walls_that_is_not_solid_warns);
    tcase_add_test(tests, unmarked_objects_beside_an_empty_collision_layer_warn);
    tcase_add_test(tests, a_nameless_layer_is_selected_as_the_report_calls_it);
    tcase_add_test(tests, a_suggested_flag_can_be_pasted_into_a_shell);
    tcase_add_loop_test(tests, an_object_has_the_role_that_it_states, 0, COUNT(object_roles));
    tcase_add_test(tests, solid_false_empties_a_tile_or_a_layer);
    tcase_add_test(tests, cells_merge_only_with_their_like_and_carry_class_and_data);
    tcase_add_test(tests, sensor_tiles_and_shapes_stand_beside_the_layer);
    tcase_add_test(tests, a_sensor_layer_takes_its_solid_tiles_or_else_all);
    tcase_add_test(tests, one_way_things_are_solid_from_the_top_of_the_screen);
    tcase_add_loop_test(tests, selectors_match_layers_classes_and_properties, 0, COUNT(skips));
    tcase_add_test(tests, the_last_selector_wins_and_any_beats_the_file);
    tcase_add_test(tests, a_selected_layer_keeps_its_name_and_its_tiles_shapes);
    tcase_add_test(tests, edges_frame_a_finite_map_and_the_tiles_of_an_infinite_one);
}
