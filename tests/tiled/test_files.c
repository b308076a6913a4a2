/* The ways that a map is stored: encodings, XML, other files, and damage. */
#include <zlib.h>
#include <zstd.h>

#include "server/import/context.h"
#include "server/import/pack_tiles.h"
#include "tests/tiled/maps.h"

#define GIDS "2,0,2147483649,\n3,2,2"

/* Those gids in base64, by compression. */
static const char *const encoded[][2] = {
    {"", "AgAAAAAAAAABAACAAwAAAAIAAAACAAAA"},
    {"zlib", "eJxjYoAARgaGBmYgzQTFAAcUAIs="},
    {"gzip", "H4sIAAAAAAACA2NigABGBoYGZiDNBMUAr69K6xgAAAA="},
    {"zstd", "KLUv/SAYwQAAAgAAAAAAAAABAACAAwAAAAIAAAACAAAA"},
};

static const char *write_encoded(int width, const char *compression, const char *data) {
    return write_map(TILESET, tile_layer(width, 2,
                                         scratch_text("'encoding':'base64','compression':'%s',"
                                                      "'data':'%s'",
                                                      compression, data)));
}

START_TEST(every_compression_gives_the_same_layer) {
    load(write_map(TILESET, tile_layer(3, 2, "'data':[" GIDS "]")));
    expect_bounds("ground", 0, 0, 48, 32);
    const char *expected = world_text();
    load(write_encoded(3, encoded[_i][0], encoded[_i][1]));
    ck_assert_str_eq(world_text(), expected);
    load(write_map(TILESET, tile_layer(3, 2, "'data':[2.0,0,2147483649,3,'2',2e0]")));
    ck_assert_str_eq(world_text(), expected);
}
END_TEST

START_TEST(data_of_the_wrong_length_is_refused) {
    const char *compression = encoded[_i][0];
    const char *data = encoded[_i][1];
    expect_refusal(
        write_encoded(4, compression, data),
        "line 3: tile layer 'ground': the data has 6 tiles, but width times height is 8");
    expect_refusal(write_encoded(2, compression, data),
                   _i == 0 ? "has 6 tiles" : "more than the 4");
    expect_refusal(write_encoded(3, compression, scratch_text("%.20s", data)),
                   _i == 0 ? "has 15 bytes" : "damaged");
}
END_TEST

static const char *base64(const unsigned char *bytes, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    buffer text = {0};
    for (size_t bit = 0; bit < length * 8; bit += 6) {
        int pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < length ? bytes[bit / 8 + 1] : 0);
        buffer_add_byte(&text, digits[pair >> (10 - bit % 8) & 63]);
    }
    const char *kept = scratch_text("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

START_TEST(a_compression_bomb_is_not_unpacked) {
    static unsigned char zeros[8 << 20];
    static unsigned char packed[64 << 10];
    uLongf length = sizeof packed;
    ck_assert_int_eq(compress(packed, &length, zeros, sizeof zeros), Z_OK);
    expect_refusal(write_encoded(3, "zlib", base64(packed, length)), "more than the 6 tiles");
    length = ZSTD_compress(packed, sizeof packed, zeros, sizeof zeros, 1);
    expect_refusal(write_encoded(3, "zstd", base64(packed, length)), "more than the 6 tiles");
    expect_refusal(write_encoded(40000000, "zstd", base64(packed, length)),
                   "limit of 256 MiB after decompression");
}
END_TEST

static const char *const xml_data[] = {
    "<data encoding='csv'>\n" GIDS "\n</data>",
    "<data><tile gid='2'/><tile/>\n<tile gid='2147483649'/><tile gid='3'/><tile gid='2'/>"
    "<tile gid='2'/></data>",
    "<data encoding='base64'>\n  AgAAAAAAAAABAACA\n  AwAAAAIAAAACAAAA\n</data>",
    "<data encoding='csv'>\n<chunk x='0' y='0' width='3' height='1'>2,0,1</chunk>\n"
    "<chunk x='0' y='1' width='3' height='1'>\n3,2,2\n</chunk>\n</data>",
    "<data><chunk width='1' height='1'><tile gid='1'/></chunk><chunk x='2' width='1' height='1'>"
    "<tile gid='1'/></chunk><chunk y='1' width='3' height='1'><tile gid='1'/><tile gid='1'/>"
    "<tile gid='1'/></chunk></data>",
};

START_TEST(xml_holds_tiles_in_several_ways) {
    select_as(ROLE_SOLID, "a");
    load(write_xml_map(
        scratch_text("<layer name='a' width='3' height='2'>%s</layer>", xml_data[_i])));
    expect_note(LEVEL_LOADED, "'a': 5 solid (--solid a)");
    expect_bounds("a", 0, 0, 48, 32);
    ck_assert(!holds_point("a", 24, 8));
}
END_TEST

START_TEST(an_infinite_layer_may_be_blank) {
    load_text("a.tmx", "<!DOCTYPE map SYSTEM 'map.dtd'><map tilewidth='8' tileheight='8' "
                       "infinite='1'><layer name='a' width='9' height='9'><data encoding='csv'/>"
                       "</layer><future><layer/></future></map>");
    expect_note(LEVEL_LOADED, "tile layer 'a': empty");
}
END_TEST

START_TEST(xml_and_json_give_the_same_world) {
    load(FIXTURES "keep.tmj");
    const char *expected = world_text();
    load(FIXTURES "keep.tmx");
    ck_assert_str_eq(world_text(), expected);
    ck_assert_str_eq(all_names(), "big crate floor gate moat props/3 rope spawn torch");
    expect_data("gate", "{'hp':30,'locked':true,'lore':'Oak & iron,\\nvery old','speed':1.5,"
                        "'key':{'colour':'#ffaa0000','uses':{'left':2}},'opens':5}");
    ck_assert(collider_named("moat").sensor);
}
END_TEST

START_TEST(templates_are_filled_in_with_their_own_tilesets) {
    load(FIXTURES "keep.tmj");
    expect_bounds("props/3", 16, 16, 32, 32);
    ck_assert_str_eq(tags_of("props/3"), "props crate");
    expect_data("props/3", "{'hp':5,'loot':'none','solid':true}");
    expect_bounds("big crate", 48, 0, 80, 32);
    ck_assert_str_eq(tags_of("big crate"), "props chest");
    expect_data("big crate", "{'loot':'gold','hp':5,'solid':true}");
    ck_assert_int_eq(shape_of("torch").type, CLD_CIRCLE);
    expect_bounds("torch", 4, 4, 10, 10);
}
END_TEST

START_TEST(an_error_in_a_linked_file_names_it) {
    const char *map = write_map("{'firstgid':1,'source':'sets/gone.tsx'}", "");
    expect_refusal(map, scratch_text("line 2: tileset %s: cannot open it: No such file",
                                     scratch_path("sets/gone.tsx")));
    write_text("sets/gone.tsx", "<tileset>\n<tile id='x'/></tileset>");
    expect_refusal(map, "gone.tsx: line 2: 'id' must be a number, not 'x'");
    write_text("sets/gone.tsx", "<template/>");
    expect_refusal(map, "gone.tsx: it is not a Tiled tileset");
    expect_refusal(write_map("", object_layer("{'template':'gone.tx'}")), "gone.tx: cannot open");
}
END_TEST

START_TEST(a_template_that_includes_itself_is_refused) {
    const char *map = write_map("", object_layer("{'template':'a.tx'}"));
    write_text("a.tx", "<template><object template='./a.tx'/></template>");
    expect_refusal(map, "a.tx: it includes itself");
    write_text("a.tx", "<template><tileset source='b.tsj'/><object gid='1'/></template>");
    write_text("b.tsj", "{'type':'tileset','tiles':[{'id':0,'objectgroup':{'objects':["
                        "{'template':'a.tx'}]}}]}");
    expect_refusal(map, "a.tx: it includes itself");
    for (int letter = 'a'; letter < 'm'; letter++) {
        write_text(scratch_text("%c.tx", letter),
                   scratch_text("<template><object template='%c.tx'/></template>", letter + 1));
    }
    expect_refusal(map, "more than 8 deep");
}
END_TEST

#define LAYER "{'type':'tilelayer','name':'a','width':2,'height':1,"
#define OBJECT "{'type':'objectgroup','name':'a','objects':[{'id':4,"

static const char *const bad_layers[][2] = {
    {LAYER "'data':[1]}", "the data has 1 tile, but width times height is 2"},
    {LAYER "'data':[1,1,1]}", "the data has 3 tiles"},
    {LAYER "'data':[]}", "the data has 0 tiles"},
    {LAYER "'data':[1,4294967296]}", "tile 2 of the data is not a whole number"},
    {LAYER "'data':[1,\n-1]}", "line 4: tile layer 'a': tile 2 of the data is not a whole number"},
    {LAYER "'data':[1,\n1,]}", "line 4, column"},
    {LAYER "'data':[1,\n1],\n'x':'far'}", "line 5: tile layer 'a': 'x' must be a number"},
    {LAYER "'data':[1,1],'data':[2,2]}", "'data'"},
    {LAYER "'data':'A*','encoding':'base64'}", "not base64, from character 2"},
    {LAYER "'data':'','encoding':'hex'}", "the encoding 'hex' is unknown"},
    {LAYER "'data':'','encoding':'base64','compression':'lz4'}", "compression 'lz4' is unknown"},
    {LAYER "'visible':true}", "data must be"},
    {LAYER "'chunks':[{'width':2147483647,'height':2147483647}]}", "limit of 256 MiB"},
    {LAYER "'chunks':[{'width':-1,'height':1}]}", "'width' must be a whole number from 1"},
    {"{'type':'voxels','name':'a'}", "layer 'a': type must be"},
    {OBJECT "'x':1e999}]}", "'x' must be finite and at most 1e12"},
    {OBJECT "'x':9e11}],'offsetx':9e11}", "object 'a/4': a coordinate comes to more than 1e+12"},
    {OBJECT "'polygon':[{'x':1}]}]}", "'y' is missing"},
    {OBJECT "'x':null}]}", "'x' has null for a number"},
    {OBJECT "'name':7}]}", "'name' must be text"},
    {OBJECT "'properties':[{'value':1}]}]}", "each property needs a name"},
};

START_TEST(a_bad_layer_is_refused_with_its_cause) {
    expect_refusal(write_map(TILESET, bad_layers[_i][0]), bad_layers[_i][1]);
}
END_TEST

static const char *const bad_files[][2] = {
    {"<map tilewidth='8'/>", "'tileheight' is missing"},
    {"<map tilewidth='0' tileheight='8'/>", "'tilewidth' must be a whole number from 1"},
    {"<map>\n<layer>", "line 2, column 8: bad XML: the file is cut short"},
    {"<map><layer></map>", "mismatched tag"},
    {"<map name='caf\xE9'/>", "not UTF-8"},
    {"<map orientation='spherical'/>", "spherical"},
    {"<svg/>", "the XML is a <svg>"},
    {"<!DOCTYPE map [<!ENTITY a 'aaaa'>]><map/>", "declares entities"},
    {"<map><objectgroup><object>\n<polygon points='0,0 1'/></object></objectgroup></map>",
     "line 2: points must be pairs"},
    {"<map tilewidth='8' tileheight='8'><layer name='a' width='1' height='1'>"
     "<data encoding='csv'>1</data></layer></map>",
     "gid 1 belongs to no tileset"},
    {"<map tilewidth='8' tileheight='8'><tileset firstgid='1'/><tileset firstgid='1'/></map>",
     "two tilesets have the firstgid 1"},
    {"<map tilewidth='8' tileheight='8'><tileset><tile id='1'/><tile id='1'/></tileset></map>",
     "describes tile 1 twice"},
    {"<map tilewidth='8' tileheight='8'><tileset objectalignment='middle'/></map>",
     "objectalignment 'middle' is unknown"},
};

START_TEST(a_bad_map_is_refused_with_its_cause) {
    expect_refusal(write_text("bad.tmx", bad_files[_i][0]), bad_files[_i][1]);
}
END_TEST

START_TEST(endless_nesting_is_refused) {
    buffer text = {0};
    for (int i = 0; i < 10000; i++) {
        buffer_add_text(&text, "<group>");
    }
    expect_refusal(write_xml_map(buffer_text(&text)), "nested more than 128 deep");
    buffer_free(&text);
}
END_TEST

START_TEST(endless_repeats_are_refused) {
    buffer text = {0};
    for (int i = 0; i < 100; i++) {
        buffer_add_text(&text, i == 0 ? "<tileset>" : "<tileoffset/>");
    }
    buffer_add_text(&text, "<tile id='0'/></tileset>");
    expect_refusal(write_xml_map(buffer_text(&text)), "more than 64 attributes");
    buffer_free(&text);
}
END_TEST

START_TEST(a_file_cannot_expand_without_bound) {
    import_context ctx = import_open("a.tmj", &load_options, &loaded, &load_error);
    buffer parts = {0};
    ck_assert(!import_spend(&ctx, SIZE_MAX / 2 + 1, 2));
    ck_assert(import_spend(&ctx, 2047, MIB) && import_spend(&ctx, MIB - BYTES_PER_PART, 1));
    ck_assert(import_add_part(&ctx, &parts, (cld_part){0}));
    ck_assert(!import_add_part(&ctx, &parts, (cld_part){0}));
    ck_assert_ptr_nonnull(strstr(load_error.message, "more than 2048 MiB"));
    buffer_free(&parts);
    import_close(&ctx);
}
END_TEST

static const char *const packings[][2] = {
    {"{\"layers\":[{\"data\":[1, 2]}]}", "{\"layers\":[{\"data\":\"1,2\" }]}"},
    {"{\"layers\":[{\"data\":[1,\n   2]}]}", "{\"layers\":[{\"data\":\"1,2\"\n   }]}"},
    {"{\"layers\":[{\"properties\":{\"data\":[1]},\"data\":[1]}]}",
     "{\"layers\":[{\"properties\":{\"data\":[1]},\"data\":\"1\"}]}"},
    {"{\"layers\":[],\"data\":[1]}", NULL},
    {"{\"colliders\":{\"layers\":{\"data\":[1]}}}", NULL},
    {"{\"layers\":[\"\\\"data\\\":[1]\"]}", NULL},
    {"{\"layers\":[{\"data\":[1 2]}]}", NULL},
};

START_TEST(only_the_tiles_of_layers_are_packed) {
    char *text = (char *)scratch_text("%s", packings[_i][0]);
    pack_tile_arrays(text);
    ck_assert_str_eq(text, packings[_i][packings[_i][1] != NULL]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_compression_gives_the_same_layer, 0, COUNT(encoded));
    tcase_add_loop_test(tests, data_of_the_wrong_length_is_refused, 0, COUNT(encoded));
    tcase_add_test(tests, a_compression_bomb_is_not_unpacked);
    tcase_add_loop_test(tests, xml_holds_tiles_in_several_ways, 0, COUNT(xml_data));
    tcase_add_test(tests, an_infinite_layer_may_be_blank);
    tcase_add_test(tests, xml_and_json_give_the_same_world);
    tcase_add_test(tests, templates_are_filled_in_with_their_own_tilesets);
    tcase_add_test(tests, an_error_in_a_linked_file_names_it);
    tcase_add_test(tests, a_template_that_includes_itself_is_refused);
    tcase_add_loop_test(tests, a_bad_layer_is_refused_with_its_cause, 0, COUNT(bad_layers));
    tcase_add_loop_test(tests, a_bad_map_is_refused_with_its_cause, 0, COUNT(bad_files));
    tcase_add_test(tests, endless_nesting_is_refused);
    tcase_add_test(tests, endless_repeats_are_refused);
    tcase_add_test(tests, a_file_cannot_expand_without_bound);
    tcase_add_loop_test(tests, only_the_tiles_of_layers_are_packed, 0, COUNT(packings));
}
