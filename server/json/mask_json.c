#include "server/json/mask_json.h"

#include "server/base/text.h"
#include "server/json/write.h"

enum {
    DEFAULT_THRESHOLD = 128,
    MAX_ALPHA = 255,
    /* Short rows are padded, so a little text can ask for many cells; they count as work. */
    CELLS_PER_STEP = 4,
    MAX_CELLS = 1 << 28,
};

static size_t count_characters(const char *text) {
    size_t count = 0;
    for (; *text != '\0'; text += utf8_length(text)) {
        count++;
    }
    return count;
}

cld_grid mask_measure(const cJSON *rows) {
    cld_grid grid = {0};
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        size_t columns = cJSON_IsString(row) ? count_characters(row->valuestring) : 0;
        grid.columns = columns > grid.columns ? columns : grid.columns;
        grid.rows++;
    }
    return grid;
}

static bool measure_rows(const collider_reader *reader, const cJSON *rows, cld_grid *grid) {
    value_reader values = collider_value_reader(reader);
    if (rows->type != cJSON_Array) {
        return refuse_type(&values, rows, "rows", "a list of strings");
    }
    for (const cJSON *row = rows->child; row != NULL; row = row->next) {
        if (row->type != cJSON_String) {
            return REFUSE(&values, row, "each of \"rows\" must be text, such as \"##..#\"");
        }
    }
    *grid = mask_measure(rows);
    size_t cells = grid->columns * grid->rows;
    if (!afford(reader->work, cells / CELLS_PER_STEP, reader->err)) {
        return false;
    }
    return cells <= MAX_CELLS ||
           REFUSE(&values, rows, "\"rows\" make more than %d cells; split the mask", MAX_CELLS);
}

static bool read_rows(const collider_reader *reader, const cJSON *rows, cld_grid *grid) {
    if (!measure_rows(reader, rows, grid)) {
        return false;
    }
    size_t size = grid->columns * grid->rows / 8 + 1;
    uint8_t *bits = arena_alloc(reader->memory, size);
    if (bits == NULL) {
        return FAIL_MEMORY(reader->err);
    }
    grid->bits = memset(bits, 0, size);
    bool any_solid = false;
    size_t row_start = 0;
    for (const cJSON *row = rows->child; row != NULL; row = row->next) {
        size_t cell = row_start;
        for (const char *at = row->valuestring; *at != '\0'; at += utf8_length(at), cell++) {
            bool solid = *at != '.' && *at != '0' && *at != ' ';
            bits[cell / 8] |= (uint8_t)(solid << cell % 8);
            any_solid |= solid;
        }
        row_start += grid->columns;
    }
    value_reader values = collider_value_reader(reader);
    return any_solid || REFUSE(&values, rows, "\"rows\" have no solid cell; mark one with #");
}

static bool read_image(const collider_reader *reader, const shape_object *object, cld_grid *grid) {
    value_reader values = collider_value_reader(reader);
    const cJSON *image = object->members[KEY_IMAGE];
    const cJSON *given = object->members[KEY_THRESHOLD];
    double threshold = DEFAULT_THRESHOLD;
    if (reader->file == NULL) {
        return REFUSE(&values, image, "a request can't name an \"image\"; send \"rows\"");
    }
    if (image->type != cJSON_String) {
        return refuse_type(&values, image, "image", "the name of a PNG file");
    }
    if (given != NULL && !read_integer(&values, given, "threshold", 0, MAX_ALPHA, &threshold)) {
        return false;
    }
    if (!reader->file->read_image(reader->file->user, image->valuestring, (int)threshold,
                                  reader->memory, grid, reader->err)) {
        reader->err->line = json_line(image);
        return false;
    }
    return true;
}

bool mask_read(const collider_reader *reader, const shape_object *object, cld_shape_def *def) {
    value_reader values = collider_value_reader(reader);
    const cJSON *const *members = object->members;
    def->cell = 1;
    if (!read_optional_number(&values, members[KEY_CELL], "cell", &def->cell)) {
        return false;
    }
    if (def->cell <= 0) {
        return REFUSE(&values, object->json, "\"cell\" must be above 0");
    }
    if (is_given(members[KEY_ROWS]) == is_given(members[KEY_IMAGE])) {
        return REFUSE(&values, object->json,
                      "a mask needs either \"rows\" or, in a file, \"image\"");
    }
    if (is_given(members[KEY_IMAGE])) {
        return read_image(reader, object, &def->grid);
    }
    if (members[KEY_THRESHOLD] != NULL) {
        return REFUSE(&values, object->json, "\"threshold\" is for an \"image\"; remove it");
    }
    return read_rows(reader, members[KEY_ROWS], &def->grid) &&
           (reader->file == NULL || reader->file->admit_rows(reader->file->user, &def->grid));
}

static bool is_solid(const cld_grid *grid, size_t cell) {
    return (grid->bits[cell / 8] >> cell % 8 & 1) != 0;
}

/* The row's length without the empty cells at its end, which are skipped 64 at a time. */
static size_t trimmed_length(const cld_grid *grid, size_t row) {
    static const uint8_t EMPTY[8] = {0};
    size_t start = row * grid->columns;
    size_t end = start + grid->columns;
    while (end > start && !is_solid(grid, end - 1)) {
        bool skips = end % 8 == 0 && end - start >= 64 &&
                     memcmp(&grid->bits[end / 8 - sizeof EMPTY], EMPTY, sizeof EMPTY) == 0;
        end -= skips ? 64 : 1;
    }
    return end - start;
}

void mask_write_rows(buffer *out, const cld_grid *grid, bool trimmed) {
    buffer_add_byte(out, '[');
    for (size_t row = 0; row < grid->rows; row++) {
        size_t length = trimmed && row > 0 ? trimmed_length(grid, row) : grid->columns;
        json_next(out);
        char *at = buffer_reserve(out, length + 2);
        if (at == NULL) {
            return;
        }
        *at++ = '"';
        for (size_t column = 0; column < length; column++) {
            *at++ = ".#"[is_solid(grid, row * grid->columns + column)];
        }
        *at = '"';
        out->length += length + 2;
    }
    buffer_add_byte(out, ']');
}
