#include "server/import/png_mask.h"

#include <png.h>

#include "server/import/file.h"

enum { SIGNATURE_BYTES = 8, RGBA_BYTES = 4, ALPHA_BYTE = 3, OPAQUE = 0xFF };

typedef struct decoder {
    import_context *ctx;
    const char *path;
    int threshold;
    buffer content;
    size_t position;
    png_structp png;
    png_infop info;
    uint8_t *bits;
    uint32_t columns, rows;
    uint8_t common_alpha; /* the AND of every pixel's */
} decoder;

static void on_error(png_structp png, png_const_charp message) {
    decoder *image = png_get_error_ptr(png);
    error_format(image->ctx->err, ERROR_BAD_FILE, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    decoder *image = png_get_error_ptr(png);
    report_warning(&image->ctx->report, 0, "%s: %s; save the image again", image->path, message);
}

static void on_read(png_structp png, png_bytep bytes, size_t length) {
    decoder *image = png_get_io_ptr(png);
    if (length > image->content.length - image->position) {
        png_error(png, "it is cut short");
    }
    memcpy(bytes, image->content.bytes + image->position, length);
    image->position += length;
}

static bool read_header(decoder *image) {
    png_structp png = image->png;
    png_set_read_fn(png, image, on_read);
    /* Text and colour profiles say nothing of alpha, and may be compression bombs. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* A damaged tRNS chunk would otherwise be dropped, and make the whole image solid. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, image->info);
    image->columns = png_get_image_width(png, image->info);
    image->rows = png_get_image_height(png, image->info);
    unsigned pixel_bytes = RGBA_BYTES * (png_get_bit_depth(png, image->info) > 8 ? 2 : 1);
    if ((uint64_t)image->columns * image->rows > MAX_FILE_BYTES / pixel_bytes) {
        return FAIL(image->ctx->err, ERROR_BAD_FILE,
                    "the image claims %u x %u pixels, which is more than the limit of %d MiB "
                    "after decompression",
                    image->columns, image->rows, MAX_FILE_BYTES / MIB);
    }
    return true;
}

/* The pixels of one pass over the image: every `column_step`th from `column`, and so for rows. */
typedef struct interlace_pass {
    size_t column, row, column_step, row_step;
} interlace_pass;

static void read_pass(decoder *image, interlace_pass pass, uint8_t *pixels) {
    if (pass.column >= image->columns) {
        return;
    }
    for (size_t row = pass.row; row < image->rows; row += pass.row_step) {
        png_read_row(image->png, pixels, NULL);
        const uint8_t *pixel = pixels;
        for (size_t column = pass.column; column < image->columns; column += pass.column_step) {
            size_t cell = row * image->columns + column;
            image->bits[cell / 8] |= (uint8_t)((pixel[ALPHA_BYTE] >= image->threshold) << cell % 8);
            image->common_alpha &= pixel[ALPHA_BYTE];
            pixel += RGBA_BYTES;
        }
    }
}

/* A row at a time, so that only the bits of the whole image are ever in memory. */
static bool read_pixels(decoder *image) {
    png_structp png = image->png;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, OPAQUE, PNG_FILLER_AFTER);
    png_read_update_info(png, image->info);
    image->bits = import_alloc(image->ctx, ((size_t)image->columns * image->rows + 7) / 8, 1);
    uint8_t *pixels = import_alloc(image->ctx, image->columns, RGBA_BYTES);
    if (image->bits == NULL || pixels == NULL) {
        return false;
    }
    if (png_get_interlace_type(png, image->info) == PNG_INTERLACE_NONE) {
        read_pass(image, (interlace_pass){0, 0, 1, 1}, pixels);
    } else {
        for (unsigned i = 0; i < PNG_INTERLACE_ADAM7_PASSES; i++) {
            interlace_pass pass = {PNG_PASS_START_COL(i), PNG_PASS_START_ROW(i),
                                   (size_t)1 << PNG_PASS_COL_SHIFT(i),
                                   (size_t)1 << PNG_PASS_ROW_SHIFT(i)};
            read_pass(image, pass, pixels);
        }
    }
    png_read_end(png, NULL);
    if (image->common_alpha == OPAQUE) {
        report_warning(&image->ctx->report, 0,
                       "%s has no transparency, so every pixel is solid; erase its background",
                       image->path);
    }
    return true;
}

static bool decode(decoder *image) {
    if (image->content.length < SIGNATURE_BYTES ||
        png_sig_cmp((png_const_bytep)image->content.bytes, 0, SIGNATURE_BYTES) != 0) {
        return FAIL(image->ctx->err, ERROR_BAD_FILE, "it is not a PNG image; save it as one");
    }
    image->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, image, on_error, on_warning);
    image->info = png_create_info_struct(image->png);
    if (image->info == NULL) {
        return FAIL_MEMORY(image->ctx->err);
    }
    if (setjmp(png_jmpbuf(image->png)) != 0) {
        return false;
    }
    return read_header(image) && read_pixels(image);
}

static bool check_blocks(import_context *ctx, const cld_grid *grid, int threshold) {
    size_t blocks = 0;
    if (!import_spend_blocks(ctx, grid, &blocks)) {
        return false;
    }
    if (blocks == 0) {
        return FAIL(ctx->err, ERROR_BAD_FILE,
                    "no pixel has an alpha of %d or more, so the mask is empty; lower its "
                    "threshold",
                    threshold);
    }
    return true;
}

bool png_mask_admit(import_context *ctx, const char *path) {
    /* The signature is followed by the IHDR chunk's length, type, width and height. */
    enum { WIDTH_AT = SIGNATURE_BYTES + 8 };
    uint8_t start[WIDTH_AT + 8];
    if (!file_read_start(path, start, sizeof start) ||
        png_sig_cmp(start, 0, SIGNATURE_BYTES) != 0) {
        return true;
    }
    uint64_t pixels =
        (uint64_t)png_get_uint_32(start + WIDTH_AT) * png_get_uint_32(start + WIDTH_AT + 4);
    return pixels > MAX_FILE_BYTES / RGBA_BYTES || import_spend(ctx, pixels, 1);
}

bool png_mask_read(import_context *ctx, const char *path, int threshold, cld_grid *grid) {
    decoder image = {.ctx = ctx, .path = path, .threshold = threshold, .common_alpha = OPAQUE};
    bool decoded = file_read(path, &image.content, ctx->err) &&
                   import_spend(ctx, image.content.length, 1) && decode(&image);
    png_destroy_read_struct(&image.png, &image.info, NULL);
    buffer_free(&image.content);
    *grid = (cld_grid){image.bits, image.columns, image.rows};
    return decoded && check_blocks(ctx, grid, threshold);
}
