/* Masks from images, in every way that a PNG can hold alpha. */
#include <endian.h>
#include <png.h>
#include <zlib.h>

#include "server/base/buffer.h"
#include "tests/import/loading.h"

enum { MAX_SIDE = 13, IHDR_TYPE = 12, IHDR_WIDTH = 16, IHDR_CRC = 29 };

typedef struct png_kind {
    int colour_type, depth;
    bool keyed; /* has a tRNS chunk */
} png_kind;

static const png_kind kinds[] = {
    {PNG_COLOR_TYPE_RGBA, 8, false},       {PNG_COLOR_TYPE_RGBA, 16, false},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false},
    {PNG_COLOR_TYPE_RGB, 8, true},         {PNG_COLOR_TYPE_RGB, 16, true},
    {PNG_COLOR_TYPE_GRAY, 1, true},        {PNG_COLOR_TYPE_GRAY, 4, true},
    {PNG_COLOR_TYPE_GRAY, 16, true},       {PNG_COLOR_TYPE_PALETTE, 1, true},
    {PNG_COLOR_TYPE_PALETTE, 8, true},
};

static bool is_solid(int column, int row) {
    return (column * column + 3 * row) % 5 < 2;
}

static void on_write(png_structp png, png_bytep bytes, size_t length) {
    buffer_add(png_get_io_ptr(png), bytes, length);
}

/* Where there is an alpha channel, solid pixels have 128 and the others 127. */
static buffer encode(png_kind kind, int interlace, int columns, int rows) {
    buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_write, NULL);
    png_set_IHDR(png, info, (png_uint_32)columns, (png_uint_32)rows, kind.depth, kind.colour_type,
                 interlace, 0, 0);
    if (kind.colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{9, 9, 9}, {0, 0, 0}}, 2);
        png_set_tRNS(png, info, (png_byte[]){127, 128}, 2, NULL);
    } else if (kind.keyed) {
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0});
    }
    png_write_info(png, info);
    png_set_packing(png);
    int pixel_bytes = png_get_channels(png, info) * (kind.depth == 16 ? 2 : 1);
    png_byte pixels[MAX_SIDE][MAX_SIDE * 8];
    png_bytep row_starts[MAX_SIDE];
    for (int row = 0; row < rows; row++) {
        row_starts[row] = pixels[row];
        for (int i = 0; i < columns * pixel_bytes; i++) {
            pixels[row][i] = (png_byte)((kind.keyed ? 0 : 127) + is_solid(i / pixel_bytes, row));
        }
    }
    png_write_image(png, row_starts);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static const char *write_mask(buffer image, const char *members) {
    write_bytes("art/rock.png", image.bytes, image.length);
    buffer_free(&image);
    return write_text("art/rock.json",
                      scratch_text("{'type':'mask',\n'image':'rock.png'%s}", members));
}

static buffer plain_image(void) {
    return encode(kinds[0], PNG_INTERLACE_NONE, MAX_SIDE, MAX_SIDE);
}

START_TEST(every_kind_of_png_gives_the_same_mask) {
    /* Narrow and low images leave some passes of the interlacing empty. */
    static const int sizes[][2] = {{13, 11}, {1, 9}, {9, 1}, {3, 2}};
    for (int i = 0; i < 2 * (int)COUNT(sizes); i++) {
        int columns = sizes[i / 2][0];
        int rows = sizes[i / 2][1];
        load(write_mask(encode(kinds[_i], i % 2, columns, rows), ",'cell':2"));
        expect_no_warning();
        for (int cell = 0; cell < columns * rows; cell++) {
            int column = cell % columns;
            int row = cell / columns;
            ck_assert_int_eq(holds_point("rock", 2 * column + 1, 2 * row + 1),
                             is_solid(column, row));
        }
    }
    ck_assert(loaded.y_down);
}
END_TEST

START_TEST(the_threshold_is_the_least_solid_alpha) {
    load(write_mask(plain_image(), ",'threshold':127"));
    ck_assert(!is_solid(2, 0) && holds_point("rock", 2.5, 0.5));
    expect_refusal(write_mask(plain_image(), ",'threshold':129"), "no pixel has an alpha of 129");
}
END_TEST

START_TEST(an_opaque_image_is_all_solid_and_warns) {
    load(write_mask(encode((png_kind){PNG_COLOR_TYPE_RGB, 8, false}, 0, 4, 3), ""));
    ck_assert(holds_point("rock", 2.5, 0.5));
    expect_note(LEVEL_WARNING, "rock.png has no transparency");

    static const png_byte rgba[] = {1, 2, 3, 255, 0, 0, 0, 255};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&image, scratch_path("art/rock.png"), 0, rgba, 0, NULL));
    load(scratch_path("art/rock.json"));
    expect_note(LEVEL_WARNING, "rock.png has no transparency");
}
END_TEST

/* A small image whose header gives another size. */
static buffer image_claiming(uint32_t side) {
    buffer image = plain_image();
    uint32_t size[] = {htobe32(side), htobe32(side)};
    memcpy(image.bytes + IHDR_WIDTH, size, sizeof size);
    uint32_t crc =
        htobe32((uint32_t)crc32(0, (Bytef *)image.bytes + IHDR_TYPE, IHDR_CRC - IHDR_TYPE));
    memcpy(image.bytes + IHDR_CRC, &crc, sizeof crc);
    return image;
}

START_TEST(a_claimed_huge_size_is_refused) {
    static const uint32_t sides[] = {8193, 100000, INT32_MAX};
    for (size_t i = 0; i < COUNT(sides); i++) {
        expect_refusal(write_mask(image_claiming(sides[i]), ""),
                       scratch_text("rock.png: the image claims %u x %u", sides[i], sides[i]));
    }
}
END_TEST

START_TEST(damage_anywhere_is_refused) {
    for (size_t at = 0;; at++) {
        buffer cut = encode(kinds[COUNT(kinds) - 1], 0, 5, 5);
        if (at == cut.length) {
            buffer_free(&cut);
            break;
        }
        cut.length = at;
        expect_refusal(write_mask(cut, ""), at < 8 ? "not a PNG" : "cut short");
        buffer changed = encode(kinds[COUNT(kinds) - 1], 0, 5, 5);
        changed.bytes[at] ^= 4;
        expect_refusal(write_mask(changed, ""), "rock.png: ");
    }
}
END_TEST

START_TEST(a_missing_image_is_named) {
    expect_refusal(write_text("a.json", "{'type':'mask',\n'image':'gone.png'}"),
                   scratch_text("line 2: collider 'a': %s: cannot open", scratch_path("gone.png")));
}
END_TEST

static const char *write_masks(int count) {
    const char *parts = "";
    for (int i = 0; i < count; i++) {
        parts = scratch_text("%s%s{'type':'mask','image':'rock.png'}", parts, i > 0 ? "," : "");
    }
    return write_text("art/many.json",
                      scratch_text("[{'name':'a','type':'compound','parts':[%s]}]", parts));
}

/* Decoding even the first row of this image fails, with another message. */
START_TEST(too_many_large_images_are_refused_before_any_is_decoded) {
    write_mask(image_claiming(8192), "");
    expect_refusal(write_masks(31), "rock.png: the PNG is damaged");
    expect_refusal(write_masks(32), "more than 2048 MiB");
    expect_refusal(write_masks(200), "more than 2048 MiB");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_kind_of_png_gives_the_same_mask, 0, COUNT(kinds));
    tcase_add_test(tests, the_threshold_is_the_least_solid_alpha);
    tcase_add_test(tests, an_opaque_image_is_all_solid_and_warns);
    tcase_add_test(tests, a_claimed_huge_size_is_refused);
    tcase_add_test(tests, damage_anywhere_is_refused);
    tcase_add_test(tests, a_missing_image_is_named);
    tcase_add_test(tests, too_many_large_images_are_refused_before_any_is_decoded);
}
