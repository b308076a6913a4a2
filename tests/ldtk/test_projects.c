/* LDtk projects: what they give, the ways that they are saved, and damage. */
#include <cjson/cJSON.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/vec.h"
#include "tests/import/loading.h"
#include "tests/support/talk.h"

#define MINE FIXTURES "mine.ldtk"
#define MINER "7b0c1f10-0000-4000-8000-00000000000a"
#define GATE "7b0c1f10-0000-4000-8000-00000000000b"

START_TEST(each_int_grid_value_is_a_collider_at_its_world_position) {
    load(MINE);
    ck_assert_str_eq(all_names(),
                     MINER " " GATE " Cave/Collisions/OneWayPlank Cave/Collisions/dirt "
                           "Cave/Collisions/no_collision Shaft/Terrain/3 Shaft/Terrain/stone_wall "
                           "Shaft/Terrain/water");
    expect_bounds("Shaft/Terrain/stone_wall", -64, 100, -56, 116);
    expect_bounds("Shaft/Terrain/water", -56, 108, -40, 116);
    expect_bounds("Cave/Collisions/dirt", -32, 118, -8, 126);
    ck_assert_uint_eq(shape_of("Cave/Collisions/dirt").part_count, 1);
    ck_assert_str_eq(part_at("Cave/Collisions/dirt", -30, 120).label, "dirt");
    ck_assert_str_eq(tags_of("Shaft/Terrain/3"), "Shaft Terrain 3");
    ck_assert(loaded.y_down);
    expect_no_warning();
}
END_TEST

START_TEST(the_name_of_a_value_or_its_layer_makes_it_solid) {
    load(MINE);
    ck_assert_str_eq(role_of("Shaft/Terrain/stone_wall"), "solid");
    ck_assert_str_eq(role_of("Shaft/Terrain/water"), "marker");
    ck_assert_str_eq(role_of("Cave/Collisions/dirt"), "solid");
    ck_assert_str_eq(role_of("Cave/Collisions/no_collision"), "marker");
    ck_assert(
        vec_equal(part_at("Cave/Collisions/OneWayPlank", -30, 112).one_way, (cld_vec){0, -1}));
    expect_note(LEVEL_LOADED, "'Shaft/Terrain': 2 solid (name says wall or solid), 3 markers");
    expect_note(LEVEL_LOADED, "'Cave/Collision_shadows': 1 skipped (decoration)");
}
END_TEST

START_TEST(an_entity_is_a_marker_placed_by_its_pivot) {
    load(MINE);
    ck_assert_int_eq(shape_of(MINER).type, CLD_RECT);
    expect_bounds(MINER, -53, 102, -49, 108);
    ck_assert_str_eq(role_of(MINER), "marker");
    ck_assert_str_eq(tags_of(MINER), "Shaft Actors Miner actor");
    expect_data(MINER, "{'hp':3,'bag':['pick','caf\xC3\xA9'],'goal':null}");
    ck_assert_str_eq(role_of(GATE), "solid");
}
END_TEST

/* A selector, and a collider that it makes a sensor. */
static const char *const selections[][2] = {
    {"Terrain", "Shaft/Terrain/stone_wall"},
    {"collis*", "Cave/Collision_shadows"},
    {"Shaft/Terrain", "Shaft/Terrain/water"},
    {"cave/*", "Cave/Collisions/dirt"},
    {"class:WATER", "Shaft/Terrain/water"},
    {"class:3", "Shaft/Terrain/3"},
    {"class:liquids", "Shaft/Terrain/3"},
    {"class:Miner", MINER},
    {"class:actor", MINER},
    {"property:bag=pick", MINER},
    {"class:Barrel", "Shaft/Props/sensor/Barrel"},
};

START_TEST(selectors_reach_layers_values_entities_and_tiles) {
    select_as(ROLE_SENSOR, selections[_i][0]);
    load(MINE);
    ck_assert_str_eq(role_of(selections[_i][1]), "sensor");
    ck_assert_str_eq(role_of(GATE), "solid");
    expect_no_warning();
}
END_TEST

START_TEST(one_level_loads_at_its_own_origin) {
    load(MINE "#Cave");
    expect_bounds("Cave/Collisions/dirt", 0, 10, 24, 18);
    ck_assert_ptr_null(strstr(all_names(), "Shaft"));
    load(MINE "#7b0c1f10-0000-4000-8000-000000000001");
    expect_bounds(MINER, 11, 2, 15, 8);
    expect_refusal(MINE "#Cafe", "no level or world 'Cafe'; did you mean 'Cave'");
    expect_refusal(FIXTURES "keep.tmj#Cave", "only an LDtk project takes #LEVEL");
    expect_refusal(FIXTURES "mine/Cave.ldtkl", "load it through its project");
}
END_TEST

START_TEST(edges_are_open_between_neighbouring_levels) {
    load_options.edges = true;
    load(MINE);
    ck_assert(holds_point("Shaft/edges", -31, 104) && holds_point("Shaft/edges", -65, 112));
    ck_assert(!holds_point("Shaft/edges", -31, 112) && !holds_point("Cave/edges", -33, 112));
}
END_TEST

static const char *write_project(const char *members) {
    return write_text("game.ldtk", scratch_text("{'jsonVersion':'1.5.3','defs':{},\n%s}", members));
}

#define GRID "{'__identifier':'Walls','__type':'IntGrid','__gridSize':8,"
#define LEVEL(name, members) "{'identifier':'" name "','pxWid':24,'pxHei':16," members "}"
#define WALLED(name)                                                                               \
    LEVEL(name, "'worldX':-1,'worldY':-1,'layerInstances':[" GRID                                  \
                "'__cWid':1,'__cHei':1,'intGridCsv':[1]}]")

START_TEST(linear_layouts_stand_edge_to_edge) {
    load(write_project(
        "'worldLayout':'LinearHorizontal','levels':[" WALLED("B") "," WALLED("A") "]"));
    expect_bounds("B/Walls/1", 0, 0, 8, 8);
    expect_bounds("A/Walls/1", 24, 0, 32, 8);
    load(
        write_project("'worldLayout':'LinearVertical','levels':[" WALLED("B") "," WALLED("A") "]"));
    expect_bounds("A/Walls/1", 0, 16, 8, 24);
}
END_TEST

START_TEST(several_worlds_warn_unless_one_is_chosen) {
    const char *path = write_project("'levels':[],'worlds':[{'identifier':'Sky','levels':[" WALLED(
        "A") "]},"
             "{'identifier':'Sea','worldLayout':'LinearVertical','levels':[" WALLED("B") "," WALLED(
                 "C") "]}]");
    load(path);
    expect_note(LEVEL_WARNING, "levels 'A' and 'B' are in different worlds or depths");
    load(scratch_text("%s#Sea", path));
    ck_assert_str_eq(all_names(), "B/Walls/1 C/Walls/1");
    expect_bounds("C/Walls/1", 0, 16, 8, 24);
    expect_no_warning();
}
END_TEST

START_TEST(a_ladder_outside_the_group_of_walls_warns) {
    const char *path = write_text(
        "game.ldtk",
        "{'jsonVersion':'1.5.3','defs':{'layers':[{'uid':0,'identifier':'Walls','intGridValues':["
        "{'value':1,'identifier':'dirt','groupUid':1},{'value':2,'identifier':'ladder'}],"
        "'intGridValuesGroups':[{'uid':1,'identifier':'walls'}]}]},'levels':[" LEVEL(
            "A", "'layerInstances':[" GRID "'__cWid':2,'__cHei':1,'intGridCsv':[1,2]}]") "]}");
    load(path);
    expect_note(LEVEL_WARNING, "pass --marker class:ladder");
    ck_assert_uint_eq(count_warnings(), 1);
    select_as(ROLE_MARKER, "class:ladder");
    load(path);
    expect_no_warning();
}
END_TEST

START_TEST(entities_from_before_version_1_are_numbered) {
    load_text(
        "old.json",
        "{'jsonVersion':'0.9.3','defs':{'entities':[{'uid':4,'tags':['loot']}]},'levels':[" LEVEL(
            "A", "'layerInstances':[{'__identifier':'E','__type':'Entities','entityInstances':["
                 "{'__identifier':'Gem','defUid':4,'px':[0,0],'__pivot':[0,0],'width':1,'height':1}"
                 "]}]") "]}");
    ck_assert_str_eq(tags_of("A/E/0"), "A E Gem loot");
    expect_note(LEVEL_WARNING, "nothing in the project is solid");
}
END_TEST

static cJSON *read_json(const char *name) {
    return cJSON_Parse(scratch_read(scratch_text(FIXTURES "%s", name)));
}

static void expect_same_world(const char *expected, const char *name, char *text) {
    load(scratch_write(name, text));
    free(text);
    ck_assert_str_eq(world_text(), expected);
}

START_TEST(every_way_of_saving_gives_the_same_world) {
    load(MINE);
    const char *expected = world_text();
    cJSON *project = read_json("mine.ldtk");
    cJSON *item = NULL;
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(project, "levels")) {
        cJSON *file = read_json(cJSON_GetObjectItem(item, "externalRelPath")->valuestring);
        cJSON_ReplaceItemInObject(item, "layerInstances",
                                  cJSON_DetachItemFromObject(file, "layerInstances"));
        cJSON_ReplaceItemInObject(item, "externalRelPath", cJSON_CreateNull());
        cJSON_Delete(file);
    }
    expect_same_world(expected, "embedded.ldtk", cJSON_Print(project));
    expect_same_world(expected, "minified.json", cJSON_PrintUnformatted(project));

    cJSON *world = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(project, "worlds"), world);
    cJSON_AddItemToObject(world, "levels", cJSON_DetachItemFromObject(project, "levels"));
    cJSON_AddArrayToObject(project, "levels");
    expect_same_world(expected, "multi-world.ldtk", cJSON_Print(project));
    cJSON_Delete(project);
}
END_TEST

static const char *copy_mine(void) {
    scratch_write("maps/mine/Shaft.ldtkl", scratch_read(FIXTURES "mine/Shaft.ldtkl"));
    scratch_write("maps/mine/Cave.ldtkl", scratch_read(FIXTURES "mine/Cave.ldtkl"));
    return scratch_write("maps/mine.ldtk", scratch_read(MINE));
}

START_TEST(a_folder_passes_over_the_level_files) {
    copy_mine();
    load(scratch_path("maps"));
    ck_assert_str_eq(role_of(GATE), "solid");
    expect_no_warning();
}
END_TEST

#define WITH_LAYER(layer) "'levels':[" LEVEL("A", "'layerInstances':[" layer "]") "]"
#define WITH_ENTITY(members)                                                                       \
    WITH_LAYER("{'__identifier':'E','__type':'Entities','entityInstances':[{" members "}]}")
#define WITH_FILE(path) "'levels':[" LEVEL("A", "'layerInstances':null,'externalRelPath':" path) "]"

static const char *const refusals[][2] = {
    {"'levels':[", "line 2"},
    {"'levels':[]", "the project has no level"},
    {"'levels':7", "'levels' must be a list"},
    {"'levels':[{'identifier':'A'}]", "'pxWid' is missing"},
    {"'levels':[" LEVEL("A", "'worldX':1e13") "]", "'worldX' must be finite and at most 1e12"},
    {WITH_LAYER("{'__identifier':'V','__type':'Voxels'}"),
     "level 'A': layer 'V': '__type' must be"},
    {WITH_LAYER(GRID "'__cWid':2,'__cHei':2,'intGridCsv':[1,1,1]}"),
     "line 2: level 'A': layer 'Walls': the data has 3 tiles, but width times height is 4"},
    {WITH_LAYER(GRID "'__cWid':2,'__cHei':1,'intGridCsv':[1,-1]}"), "tile 2 of the data is not"},
    {WITH_LAYER(GRID "'__cWid':1,'__cHei':1}"), "intGridCsv must be"},
    {WITH_LAYER(GRID "'__cWid':2000000000,'__cHei':2000000000}"), "limit of 256 MiB"},
    {WITH_LAYER("{'__identifier':'T','__type':'Tiles','__gridSize':0}"), "'__gridSize' must be"},
    {WITH_ENTITY("'px':[0,0],'__pivot':[0,0],'width':1"), "entity 0: 'height' is missing"},
    {WITH_ENTITY("'px':[0],'__pivot':[0,0],'width':1,'height':1"), "'px'"},
    {WITH_ENTITY("'px':[0,0],'__pivot':[0,0],'width':1,'height':1,'__tags':[1]"), "tags must be"},
    {WITH_FILE("null"), "'layerInstances' is missing"},
    {WITH_FILE("7"), "'externalRelPath' must be a file"},
    {WITH_FILE("'gone.ldtkl'"), "gone.ldtkl: cannot open it"},
    {WITH_FILE("'game.ldtk'"), "game.ldtk: it is not an LDtk level file"},
};

START_TEST(a_bad_project_is_refused_with_its_cause) {
    expect_refusal(write_project(refusals[_i][0]), refusals[_i][1]);
}
END_TEST

START_TEST(a_project_that_is_too_old_is_refused) {
    expect_refusal(write_text("a.ldtk", "{'jsonVersion':'0.8.1'}"),
                   "LDtk 0.8.1; save it with version 0.9");
}
END_TEST

START_TEST(a_level_file_cannot_include_itself_or_serve_twice) {
    write_text("a.ldtkl", "{'layerInstances':null,'externalRelPath':'a.ldtkl'}");
    expect_refusal(write_project(WITH_FILE("'a.ldtkl'")),
                   "a.ldtkl: line 1: 'layerInstances' is missing");
    ck_assert_int_eq(symlink("loop.ldtkl", scratch_path("loop.ldtkl")), 0);
    expect_refusal(write_project(WITH_FILE("'loop.ldtkl'")), "loop.ldtkl: cannot open it");
    write_text("a.ldtkl", "{'layerInstances':[]}");
    expect_refusal(write_project("'levels':[" LEVEL("A", "'externalRelPath':'a.ldtkl'") "," LEVEL(
                       "B", "'externalRelPath':'./a.ldtkl'") "]"),
                   "level 'B': level 'A' has the same file");
}
END_TEST

START_TEST(after_a_failed_reload_the_old_world_serves) {
    const char *ray =
        JSON({"op" : "raycast", "from" : [ 12, -5 ], "to" : [ 12, 50 ], "tags" : ["dirt"]});
    test_daemon server = daemon_start(ARGS(scratch_text("%s#Cave", copy_mine())));
    test_peer client = peer_connect(server.port);
    scratch_write("maps/mine/Cave.ldtkl", "{\"layerInstances\":[");
    const char *reply = peer_ask(&client, JSON({"op" : "reload"}));
    assert_has(reply, REPLY_CODE("bad-file"));
    assert_has(reply, "Cave.ldtkl: line 1");
    assert_has(peer_ask(&client, ray), "\"part\":\"dirt\"");
    copy_mine();
    assert_ok(&client, JSON({"op" : "reload"}));
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_int_grid_value_is_a_collider_at_its_world_position);
    tcase_add_test(tests, the_name_of_a_value_or_its_layer_makes_it_solid);
    tcase_add_test(tests, an_entity_is_a_marker_placed_by_its_pivot);
    tcase_add_loop_test(tests, selectors_reach_layers_values_entities_and_tiles, 0,
                        COUNT(selections));
    tcase_add_test(tests, one_level_loads_at_its_own_origin);
    tcase_add_test(tests, edges_are_open_between_neighbouring_levels);
    tcase_add_test(tests, linear_layouts_stand_edge_to_edge);
    tcase_add_test(tests, several_worlds_warn_unless_one_is_chosen);
    tcase_add_test(tests, a_ladder_outside_the_group_of_walls_warns);
    tcase_add_test(tests, entities_from_before_version_1_are_numbered);
    tcase_add_test(tests, every_way_of_saving_gives_the_same_world);
    tcase_add_test(tests, a_folder_passes_over_the_level_files);
    tcase_add_loop_test(tests, a_bad_project_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, a_project_that_is_too_old_is_refused);
    tcase_add_test(tests, a_level_file_cannot_include_itself_or_serve_twice);
    tcase_add_test(tests, after_a_failed_reload_the_old_world_serves);
}
