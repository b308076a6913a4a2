/* Isometric, staggered and hexagonal maps. The property test compares them with Tiled's own
 * renderer, tmxrasterizer, using tiles whose picture is their collision shape. */
#include <png.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/base/buffer.h"
#include "tests/support/random.h"
#include "tests/tiled/maps.h"

enum { WIDTH = 32, HEIGHT = 24, TALL = 40, COLUMNS = 6, ROWS = 5, RGBA = 4, ALPHA = 3 };

/* A map's attributes, and the outline of its cells. */
static const char *const grids[][2] = {
    {"orientation='orthogonal'", "0,0 32,0 32,24 0,24"},
    {"orientation='isometric'", "16,0 32,12 16,24 0,12"},
    {"orientation='staggered' staggeraxis='y' staggerindex='odd'", "16,0 32,12 16,24 0,12"},
    {"orientation='staggered' staggeraxis='x' staggerindex='even'", "16,0 32,12 16,24 0,12"},
    {"orientation='hexagonal' hexsidelength='12' staggeraxis='x' staggerindex='odd'",
     "10,0 22,0 32,12 22,24 10,24 0,12"},
    {"orientation='hexagonal' hexsidelength='10' staggeraxis='y' staggerindex='even'",
     "16,0 32,7 32,17 16,24 0,17 0,7"},
};

#define FLAG "2,4 30,10 12,18 12,38 2,38"

static const char *write_grid(const char *attributes, const char *content) {
    return write_text("map.tmx", scratch_text("<map version='1.8' %s width='%d' height='%d' "
                                              "tilewidth='%d' tileheight='%d'>%s</map>",
                                              attributes, COLUMNS, ROWS, WIDTH, HEIGHT, content));
}

/* Paints the polygon by loading it, on a plain orthogonal map, and testing each pixel's centre. */
static void write_picture(const char *name, const char *points, int height) {
    load(write_xml_map(scratch_text(
        "<objectgroup name='o'><object name='p'><polygon points='%s'/></object></objectgroup>",
        points)));
    png_byte pixels[TALL][WIDTH][RGBA] = {{{0}}};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < WIDTH; x++) {
            pixels[y][x][ALPHA] = holds_point("p", x + 0.5, y + 0.5) ? 255 : 0;
        }
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = WIDTH,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&image, scratch_path(name), 0, pixels, 0, NULL));
}

/* Whole cells, and flags in every combination of flips. */
static const char *random_layer(rng *random) {
    const char *gids = "";
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        unsigned flag = (unsigned)i % 16 << 28 | 2;
        gids = scratch_text("%s%s%u", gids, i > 0 ? "," : "",
                            (unsigned[]){0, 0, 1, flag, flag}[rng_int(random, 0, 4)]);
    }
    return scratch_text(
        "<layer name='g' width='%d' height='%d'><data encoding='csv'>%s</data></layer>", COLUMNS,
        ROWS, gids);
}

static png_byte *rasterize(const char *map, png_image *image) {
    const char *out = scratch_path("out.png");
    const char *argv[] = {"tmxrasterizer", "--no-smoothing", map, out, NULL};
    const char *environment[] = {"QT_QPA_PLATFORM=offscreen", "QT_LOGGING_RULES=*.warning=false",
                                 NULL};
    pid_t child = 0;
    int status = 0;
    ck_assert_int_eq(posix_spawnp(&child, argv[0], NULL, NULL, (char **)argv, (char **)environment),
                     0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(image, out));
    image->format = PNG_FORMAT_RGBA;
    png_byte *pixels = calloc((size_t)image->width * image->height, RGBA);
    ck_assert(pixels != NULL && png_image_finish_read(image, NULL, pixels, 0, NULL));
    return pixels;
}

static bool is_solid(double x, double y) {
    return holds_point("g", x, y) || holds_point("flag", x, y);
}

/* Whether any point within a pixel of this one's centre agrees: the pictures have jagged edges. */
static bool agrees(double x, double y, bool painted) {
    for (int step = 0; step < 25; step++) {
        int across = (step + 2) % 5 - 2;
        int down = (step / 5 + 2) % 5 - 2;
        if (is_solid(x + 0.5 + across / 2.0, y + 0.5 + down / 2.0) == painted) {
            return true;
        }
    }
    return false;
}

START_TEST(tiles_are_where_tiled_draws_them) {
    write_picture("cell.png", grids[_i][1], HEIGHT);
    write_picture("flag.png", FLAG, TALL);
    rng random = {(uint64_t)_i};
    const char *map = write_grid(
        grids[_i][0],
        scratch_text("<tileset firstgid='1' tilewidth='32' tileheight='24' tilecount='1'>"
                     "<image source='cell.png'/><tile id='0'><properties><property name='solid' "
                     "value='true'/></properties></tile></tileset>"
                     "<tileset firstgid='2' tilewidth='32' tileheight='40' tilecount='1'>"
                     "<tileoffset x='3' y='2'/><image source='flag.png'/><tile id='0'><objectgroup>"
                     "<object><polygon points='" FLAG "'/></object></objectgroup></tile></tileset>"
                     "%s<objectgroup name='o'><object name='flag' gid='2147483650' x='50' y='60' "
                     "width='32' height='40' rotation='30'/></objectgroup>",
                     random_layer(&random)));
    load(map);
    png_image image;
    png_byte *pixels = rasterize(map, &image);
    size_t painted = 0;
    size_t wrong = 0;
    for (size_t y = 0; y < image.height; y++) {
        for (size_t x = 0; x < image.width; x++) {
            bool opaque = pixels[(y * image.width + x) * RGBA + ALPHA] >= 128;
            painted += opaque;
            wrong += !agrees((double)x, (double)y, opaque);
        }
    }
    free(pixels);
    ck_assert_uint_gt(painted, 2000);
    ck_assert_msg(wrong == 0, "%s: %zu pixels differ", grids[_i][0], wrong);
}
END_TEST

START_TEST(isometric_cells_merge_into_parallelograms) {
    select_as(ROLE_SOLID, "g");
    load(write_grid(grids[1][0], "<tileset firstgid='1'/><layer name='g' width='2' height='2'>"
                                 "<data encoding='csv'>1,1,1,1</data></layer>"));
    ck_assert_uint_eq(shape_of("g").part_count, 1);
    expect_bounds("g", 48, 0, 112, 48);
    ck_assert(holds_point("g", 80, 24) && !holds_point("g", 50, 2));
}
END_TEST

START_TEST(isometric_objects_are_projected_and_then_rotated) {
    load(
        write_grid(grids[1][0],
                   "<objectgroup name='o' offsetx='1000'>"
                   "<object name='cell' x='24' width='24' height='24'/>"
                   "<object name='turned' x='24' width='24' height='24' rotation='90'/>"
                   "<object name='spot' x='48' y='24'><point/></object>"
                   "<object name='pond' width='24' height='24'><ellipse/></object></objectgroup>"));
    expect_bounds("cell", 1080, 12, 1112, 36);
    expect_bounds("turned", 1072, -4, 1096, 28);
    expect_bounds("spot", 1096, 36, 1096, 36);
    ck_assert(holds_point("pond", 1091, 12) && !holds_point("pond", 1092, 12));
    ck_assert(holds_point("pond", 1080, 20) && !holds_point("pond", 1080, 21));
}
END_TEST

START_TEST(collision_shapes_on_an_isometric_grid_lie_on_the_floor_of_the_tile) {
    load(write_grid(grids[1][0],
                    "<tileset firstgid='1' tilewidth='32' tileheight='40'><grid "
                    "orientation='isometric' width='32' height='24'/><tile id='0'><objectgroup>"
                    "<object width='24' height='24'/></objectgroup></tile></tileset>"
                    "<layer name='g' width='1' height='1'><data encoding='csv'>1</data></layer>"));
    expect_bounds("g", 64, 0, 96, 24);
    ck_assert(holds_point("g", 80, 1) && !holds_point("g", 66, 2));
}
END_TEST

START_TEST(edges_follow_the_orientation) {
    load_options.edges = true;
    load(write_grid(grids[1][0], ""));
    ck_assert(holds_point("map/edges", 80, -1) && !holds_point("map/edges", 80, 1));
    ck_assert(holds_point("map/edges", 39, 29) && !holds_point("map/edges", 41, 31));
    load(write_grid(grids[4][0], ""));
    expect_bounds("map/edges", -24, -24, 6 * 22 + 10 + 24, 5 * 24 + 12 + 24);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, tiles_are_where_tiled_draws_them, 0, COUNT(grids));
    tcase_add_test(tests, isometric_cells_merge_into_parallelograms);
    tcase_add_test(tests, isometric_objects_are_projected_and_then_rotated);
    tcase_add_test(tests, collision_shapes_on_an_isometric_grid_lie_on_the_floor_of_the_tile);
    tcase_add_test(tests, edges_follow_the_orientation);
}
