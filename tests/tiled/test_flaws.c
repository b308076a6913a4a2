/* Maps that are not quite right, but that Tiled opens. */
#include "tests/tiled/maps.h"

START_TEST(a_stale_gid_is_a_plain_tile) {
    load(write_map(TILESET, tile_layer(3, 1, "'data':[2,2147483653,9]")));
    expect_bounds("ground", 0, 0, 16, 16);
    expect_note(LEVEL_WARNING, "'ground' uses tile 4 of 'set', which is past");
    ck_assert_uint_eq(count_warnings(), 1);
    load(write_map(TILESET, tile_layer(2, 1, "'data':[2,9]," SOLID)));
    expect_bounds("ground", 0, 0, 32, 16);
    load(write_map(TILESET, object_layer("{'name':'rock','gid':9," SOLID "}")));
    expect_bounds("rock", 0, -16, 16, 0);
    expect_note(LEVEL_WARNING, "'rock' uses tile 8");
}
END_TEST

START_TEST(a_described_tile_past_the_tilecount_keeps_its_shapes) {
    load(write_map("{'tilecount':1,'tiles':[{'id':5," WEDGE "}]}", tile_layer(1, 1, "'data':[6]")));
    expect_bounds("ground", 0, 0, 8, 4);
}
END_TEST

START_TEST(objects_with_one_id_all_load) {
    load(write_map("", object_layer("{'id':4,'x':1},{'id':4,'x':2},{'id':4,'x':3}")));
    ck_assert_str_eq(all_names(), "things/4 things/4~2 things/4~3");
    expect_bounds("things/4~3", 3, 0, 3, 0);
    expect_note(LEVEL_WARNING, "so this one is named 'things/4~2'");
}
END_TEST

static const char *write_properties(const char *xml) {
    return write_xml_map(scratch_text("<objectgroup name='o'><object name='a'><properties>%s"
                                      "</properties></object></objectgroup>",
                                      xml));
}

START_TEST(the_last_of_a_repeated_property_counts) {
    load(write_map(
        "", object_layer(
                "{'name':'a','properties':[{'name':'hp','value':1},{'name':'hp','value':2}]}")));
    expect_data("a", "{'hp':2}");
    expect_note(LEVEL_WARNING, "property 'hp' is set again");
    load(write_properties(
        "<property name='hp' type='int' value='1'/><property name='hp' type='int' value='2'/>"));
    expect_data("a", "{'hp':2}");
    expect_note(LEVEL_WARNING, "property 'hp' is set again");
}
END_TEST

START_TEST(a_list_property_is_the_same_in_json_and_xml) {
    const char *data = "{'loot':[10,[true],{'type':'gem','value':2}]}";
    load(write_map(
        "", object_layer(
                "{'name':'a','properties':[{'name':'loot','type':'list','value':["
                "{'type':'int','value':10},{'type':'list','value':[{'type':'bool','value':true}]},"
                "{'type':'class','propertytype':'Item','value':{'type':'gem','value':2}}]}]}")));
    expect_data("a", data);
    load(write_properties(
        "<property name='loot' type='list'><item type='int' value='10'/>"
        "<item type='list'><item type='bool' value='true'/></item>"
        "<item type='class' propertytype='Item'><properties><property name='type' value='gem'/>"
        "<property name='value' type='int' value='2'/></properties></item></property>"));
    expect_data("a", data);
}
END_TEST

START_TEST(an_instance_overrides_its_templates_size_only_as_a_whole) {
    write_text("box.tx", "<template><object width='16' height='8'/></template>");
    load(write_map("", object_layer("{'name':'flat','template':'box.tx','width':40,'height':0},"
                                    "{'name':'half','template':'box.tx','height':3},"
                                    "{'name':'own','template':'box.tx','width':2,'height':3}")));
    expect_bounds("flat", 0, 0, 16, 8);
    expect_bounds("half", 0, 0, 16, 8);
    expect_bounds("own", 0, 0, 2, 3);
}
END_TEST

START_TEST(a_missing_tileset_is_tolerated_only_for_decoration) {
    const char *tilesets = TILESET ",{'firstgid':5,'source':'gone.tsx'}";
    const char *decor = "{'type':'tilelayer','name':'decor','width':1,'height':1,'data':[5]}";
    load(write_map(tilesets, scratch_text("%s,%s", tile_layer(1, 1, "'data':[2]"), decor)));
    ck_assert_str_eq(all_names(), "ground");
    expect_note(LEVEL_WARNING, "gone.tsx: cannot open it");
    expect_refusal(write_map(tilesets, tile_layer(2, 1, "'data':[2,5]")), "gone.tsx: cannot open");
    expect_refusal(write_map(tilesets, decor), "gone.tsx: cannot open");
}
END_TEST

START_TEST(a_missing_template_is_tolerated_only_for_markers) {
    const char *walls = "{'type':'tilelayer','name':'Collision','width':1,'height':1,'data':[3]}";
    const char *instance = object_layer("{'template':'gone.tx'},{'name':'spawn'}");
    load(write_map(TILESET, scratch_text("%s,%s", walls, instance)));
    ck_assert_str_eq(all_names(), "Collision spawn");
    expect_note(LEVEL_WARNING, "gone.tx: cannot open it");
    expect_refusal(write_map(TILESET, instance), "gone.tx: cannot open");
    const char *solid = object_layer("{'template':'gone.tx'," SOLID "}");
    expect_refusal(write_map(TILESET, scratch_text("%s,%s", walls, solid)), "gone.tx: cannot open");
    const char *shaped = "{'tiles':[{'id':0,'objectgroup':{'objects':[{'template':'gone.tx'}]}}]}";
    expect_refusal(write_map(shaped, walls), "gone.tx: cannot open");
}
END_TEST

START_TEST(a_layer_with_empty_data_is_empty) {
    load(write_xml_map("<layer name='a' width='2' height='1'><data encoding='csv'> </data></layer>"
                       "<objectgroup name='o'><object name='b' width='1'/></objectgroup>"));
    ck_assert_str_eq(all_names(), "b");
    expect_note(LEVEL_WARNING, "'a' has no data, and counts as empty");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_missing_template_is_tolerated_only_for_markers);
    tcase_add_test(tests, a_layer_with_empty_data_is_empty);
    tcase_add_test(tests, a_stale_gid_is_a_plain_tile);
    tcase_add_test(tests, a_described_tile_past_the_tilecount_keeps_its_shapes);
    tcase_add_test(tests, objects_with_one_id_all_load);
    tcase_add_test(tests, the_last_of_a_repeated_property_counts);
    tcase_add_test(tests, a_list_property_is_the_same_in_json_and_xml);
    tcase_add_test(tests, an_instance_overrides_its_templates_size_only_as_a_whole);
    tcase_add_test(tests, a_missing_tileset_is_tolerated_only_for_decoration);
}
