/* Tile layers: what is solid, where it is, and how it merges. */
#include "server/base/buffer.h"
#include "tests/support/random.h"
#include "tests/tiled/maps.h"

static void load_tile(const char *tileset, unsigned gid) {
    load(write_map(tileset, tile_layer(1, 1, scratch_text("'data':[%u]", gid))));
}

START_TEST(full_cells_merge_and_other_tiles_give_their_shapes) {
    load(write_map(TILESET, tile_layer(4, 2, "'data':[2,2,3,1, 2,2,0,1],'properties':{'z':1}")));
    cld_shape_def def = shape_of("ground");
    ck_assert_uint_eq(def.part_count, 3);
    ck_assert_ptr_eq(def.parts[0].shape, def.parts[1].shape);
    ck_assert(holds_point("ground", 16, 16) && holds_point("ground", 49, 17));
    ck_assert(!holds_point("ground", 40, 8) && !holds_point("ground", 60, 28));
    ck_assert_str_eq(tags_of("ground"), "ground");
    expect_data("ground", "{'z':1}");
    expect_note(LEVEL_LOADED, "tile layer 'ground': 4 solid (solid is true), 2 solid (collision "
                              "shape), 1 skipped (decoration)");
    expect_note(LEVEL_LOADED, "solid 'ground' in 3 parts");
    expect_no_warning();
}
END_TEST

static const char *const solid_marks[] = {SOLID, TRUE_PROPERTY("Collides"),
                                          TRUE_PROPERTY("COLLISION"),
                                          "'properties':[{'name':'solid','value':'true'}]"};

START_TEST(a_tile_or_its_layer_is_marked_solid) {
    load_tile(scratch_text("{'tiles':[{'id':0,%s}]}", solid_marks[_i]), 1);
    expect_bounds("ground", 0, 0, 16, 16);
    load(write_map(TILESET, tile_layer(2, 1, scratch_text("'data':[3,1],%s", solid_marks[_i]))));
    expect_bounds("ground", 0, 0, 24, 16);
}
END_TEST

START_TEST(the_solid_option_names_a_layer) {
    const char *path = write_map(TILESET, tile_layer(1, 1, "'data':[3],'properties':{'solid':0}"));
    load(path);
    ck_assert_str_eq(all_names(), "");
    expect_note(LEVEL_WARNING, "nothing in the map is solid; say what its walls are with --solid");
    select_as(ROLE_SOLID, "grund");
    select_as(ROLE_SOLID, "ground");
    load(path);
    expect_bounds("ground", 0, 0, 16, 16);
    expect_note(LEVEL_WARNING, "--solid 'grund' matches no layer");
}
END_TEST

START_TEST(layers_that_share_a_name_are_numbered) {
    load(write_map(TILESET, scratch_text("%s,%s", tile_layer(1, 1, "'id':7,'data':[2]"),
                                         tile_layer(1, 1, "'id':9,'data':[2]"))));
    ck_assert_str_eq(all_names(), "ground/7 ground/9");
    ck_assert_str_eq(tags_of("ground/9"), "ground");
}
END_TEST

/* By the top three bits of the gid: the bounds of the wedge in a tile of 16 by 32, which stands
 * on the bottom left of its cell, also when the diagonal flip lays it down. */
static const double flipped[8][4] = {
    {0, -16, 8, -12},  {0, 0, 4, 8},   {0, 12, 8, 16},  {0, 8, 4, 16},
    {8, -16, 16, -12}, {28, 0, 32, 8}, {8, 12, 16, 16}, {28, 8, 32, 16},
};

START_TEST(flips_apply_diagonal_first_and_the_hexagonal_bit_is_ignored) {
    load_tile("{'tilewidth':16,'tileheight':32,'tiles':[{'id':0," WEDGE "}]}",
              (unsigned)_i << 28 | 1);
    const double *box = flipped[_i / 2];
    expect_bounds("ground", box[0], box[1], box[2], box[3]);
}
END_TEST

START_TEST(the_tile_offset_is_not_flipped) {
    load_tile("{'tileoffset':{'x':3,'y':-5},'tiles':[{'id':0," WEDGE "}]}", 0x80000001);
    expect_bounds("ground", 11, -5, 19, -1);
}
END_TEST

START_TEST(tiles_of_a_collection_have_their_own_sizes_and_sparse_ids) {
    const char *tileset =
        "{'tilewidth':64,'tileheight':64,'tilecount':2,'tiles':["
        "{'id':9,'imagewidth':64,'imageheight':64,'width':8,'height':8," WEDGE "},"
        "{'id':5,'imagewidth':24,'imageheight':48," WEDGE "}]}";
    load_tile(tileset, 6);
    expect_bounds("ground", 0, -32, 8, -28);
    load_tile(tileset, 10);
    expect_bounds("ground", 0, 8, 8, 12);
}
END_TEST

START_TEST(tiles_may_be_drawn_at_the_size_of_the_grid) {
    const char *members =
        "'tilewidth':32,'tileheight':64,'tilerendersize':'grid','tiles':[{'id':0," WEDGE "}]";
    load_tile(scratch_text("{%s}", members), 1);
    expect_bounds("ground", 0, 0, 4, 1);
    load_tile(scratch_text("{%s,'fillmode':'preserve-aspect-fit'}", members), 1);
    expect_bounds("ground", 4, 0, 6, 1);
}
END_TEST

START_TEST(a_turned_collision_shape_is_mirrored_and_keeps_its_name) {
    const char *tileset = "{'tiles':[{'id':0,'objectgroup':{'objects':["
                          "{'name':'blade','x':2,'y':2,'width':10,'height':1,'rotation':45}]}}]}";
    load_tile(tileset, 1);
    ck_assert(holds_point("ground", 8, 8.5) && !holds_point("ground", 8, 7.5));
    load_tile(tileset, 0x80000001);
    ck_assert(holds_point("ground", 12, 4.5) && !holds_point("ground", 4, 4.5));
    ck_assert_str_eq(shape_of("ground").parts[0].label, "blade");
}
END_TEST

START_TEST(a_collision_rectangle_that_fills_the_cell_merges) {
    load(write_map("{'tiles':[{'id':0,'objectgroup':{'objects':[{'width':16,'height':16}]}}]}",
                   tile_layer(3, 1, "'data':[1,2147483649,536870913]")));
    ck_assert_uint_eq(shape_of("ground").part_count, 1);
    expect_bounds("ground", 0, 0, 48, 16);
}
END_TEST

START_TEST(neighbours_meet_exactly_whatever_the_rounding) {
    load(write_map("{'tiles':[{'id':0,'objectgroup':{'objects':["
                   "{'x':0.1,'y':3.3,'width':15.9,'height':1}]}}]}",
                   "{'type':'tilelayer','name':'ground','offsetx':0.3,'chunks':[{'x':77777,"
                   "'width':2,'height':1,'data':[1,2147483649]}]}"));
    cld_shape_def def = shape_of("ground");
    double edges[2];
    for (int i = 0; i < 2; i++) {
        edges[i] = def.parts[i].pose.x + cld_shape_describe(def.parts[i].shape).points[1].x;
    }
    ck_assert_double_eq(edges[0], 77778 * 16);
    ck_assert_double_eq(edges[1], 77778 * 16);
}
END_TEST

START_TEST(a_solid_tile_larger_than_its_cell_warns) {
    load_tile("{'name':'big','tileheight':32,'tiles':[{'id':0,'properties':{'solid':true}}]}", 1);
    expect_bounds("ground", 0, 0, 16, 16);
    expect_note(LEVEL_WARNING, "tile 0 of 'big' is not drawn over exactly its cell");
}
END_TEST

START_TEST(chunks_merge_when_near_and_cost_nothing_when_far) {
    load(write_map(TILESET, "{'type':'tilelayer','name':'ground','chunks':["
                            "{'x':-2,'y':-1,'width':2,'height':1,'data':[2,2]},"
                            "{'x':2000000000,'y':-2000000000,'width':1,'height':1,'data':[2]},"
                            "{'x':0,'y':-1,'width':2,'height':1,'data':[2,0]}]}"));
    ck_assert_uint_eq(shape_of("ground").part_count, 2);
    expect_bounds("ground", -32, -32e9, 32e9 + 16, 0);
    ck_assert(holds_point("ground", 15, -8) && !holds_point("ground", 17, -8));
}
END_TEST

START_TEST(scattered_chunks_hold_exactly_their_solid_cells) {
    enum { SIDE = 4, SPREAD = 24 };
    rng random = {(uint64_t)_i};
    bool solid[SIDE * SPREAD][SIDE * SPREAD] = {{false}};
    buffer chunks = {0};
    for (int chunk = 0; chunk < 30; chunk++) {
        int x = SIDE * rng_int(&random, 0, SPREAD - 1);
        int y = SIDE * rng_int(&random, 0, chunk % 2 == 0 ? 1 : SPREAD - 1);
        buffer_printf(&chunks, "%s{'x':%d,'y':%d,'width':4,'height':4,'data':", chunk ? "," : "",
                      x - 40, y - 40);
        for (int i = 0; i < SIDE * SIDE; i++) {
            bool filled = rng_int(&random, 0, 3) > 0;
            solid[y + i / SIDE][x + i % SIDE] |= filled;
            buffer_printf(&chunks, "%c%d", i == 0 ? '[' : ',', filled ? 2 : 3);
        }
        buffer_add_text(&chunks, "]}");
    }
    load(write_map(TILESET, tile_layer(1, 1, scratch_text("'chunks':[%s]", buffer_text(&chunks)))));
    buffer_free(&chunks);
    int wrong = 0;
    for (int y = 0; y < SIDE * SPREAD; y++) {
        for (int x = 0; x < SIDE * SPREAD; x++) {
            wrong += holds_point("ground", (x - 39.5) * 16, (y - 39.5) * 16) != solid[y][x];
        }
    }
    ck_assert_msg(wrong == 0, "seed %d: %d cells are wrong", _i, wrong);
}
END_TEST

START_TEST(gids_find_their_tilesets_in_any_order) {
    load(write_map("{'firstgid':10,'tilecount':1,'tiles':[{'id':0," SOLID "}]}," TILESET
                   ",{'firstgid':10,'tilecount':0}",
                   tile_layer(2, 1, "'data':[4,10]")));
    expect_bounds("ground", 16, 0, 32, 16);
}
END_TEST

START_TEST(a_map_from_before_tiled_1_is_read) {
    load_text("old.json",
              "{'version':1,'tilewidth':16,'tileheight':16,'tilesets':[{'firstgid':1,"
              "'imagewidth':35,'imageheight':18,'margin':1,'spacing':1,'tiles':{'0':{" WEDGE "}},"
              "'tileproperties':{'1':{'solid':'true'},'0':{'a':'b'}}}],'layers':["
              "{'type':'tilelayer','name':'ground','x':1,'width':2,'height':1,'data':[1,2]},"
              "{'type':'objectgroup','name':'o','objects':[{'properties':{'hp':'3'}},{}]}]}");
    ck_assert_str_eq(all_names(), "ground o/1 o/2");
    expect_bounds("ground", 16, 0, 48, 16);
    expect_data("o/1", "{'hp':'3'}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, full_cells_merge_and_other_tiles_give_their_shapes);
    tcase_add_loop_test(tests, a_tile_or_its_layer_is_marked_solid, 0, COUNT(solid_marks));
    tcase_add_test(tests, the_solid_option_names_a_layer);
    tcase_add_test(tests, layers_that_share_a_name_are_numbered);
    tcase_add_loop_test(tests, flips_apply_diagonal_first_and_the_hexagonal_bit_is_ignored, 0, 16);
    tcase_add_test(tests, the_tile_offset_is_not_flipped);
    tcase_add_test(tests, tiles_of_a_collection_have_their_own_sizes_and_sparse_ids);
    tcase_add_test(tests, tiles_may_be_drawn_at_the_size_of_the_grid);
    tcase_add_test(tests, a_turned_collision_shape_is_mirrored_and_keeps_its_name);
    tcase_add_test(tests, a_collision_rectangle_that_fills_the_cell_merges);
    tcase_add_test(tests, neighbours_meet_exactly_whatever_the_rounding);
    tcase_add_test(tests, a_solid_tile_larger_than_its_cell_warns);
    tcase_add_test(tests, chunks_merge_when_near_and_cost_nothing_when_far);
    tcase_add_loop_test(tests, scattered_chunks_hold_exactly_their_solid_cells, 0, 3);
    tcase_add_test(tests, gids_find_their_tilesets_in_any_order);
    tcase_add_test(tests, a_map_from_before_tiled_1_is_read);
}
