#include "server/import/tile_data.h"

#define ZLIB_CONST
#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* The largest window, and either of the zlib and gzip headers. */
enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };

typedef struct tile_list {
    uint32_t *cells;
    size_t count; /* that there must be */
    error_info *err;
} tile_list;

static bool check_count(const tile_list *list, size_t found) {
    return found == list->count ||
           FAIL(list->err, ERROR_BAD_FILE, "the data has %zu tile%s, but width times height is %zu",
                found, plural(found), list->count);
}

static bool fail_cell(const tile_list *list, size_t index) {
    return FAIL(list->err, ERROR_BAD_FILE,
                "tile %zu of the data is not a whole number from 0 to %u", index + 1, UINT32_MAX);
}

static bool decode_array(const tile_list *list, const cJSON *array) {
    if (!check_count(list, json_count(array))) {
        return false;
    }
    size_t index = 0;
    for (const cJSON *item = array->child; item != NULL; item = item->next, index++) {
        double value = 0;
        if (!value_number(item, "tile", &value, list->err) || value < 0 || value > UINT32_MAX ||
            value != floor(value)) {
            fail_cell(list, index);
            return error_at_line(list->err, item);
        }
        list->cells[index] = (uint32_t)value;
    }
    return true;
}

static const char *skip_space(const char *at) {
    while (isspace((unsigned char)*at)) {
        at++;
    }
    return at;
}

static bool decode_csv(const tile_list *list, const char *text) {
    size_t found = 0;
    for (const char *at = skip_space(text); *at != '\0'; found++) {
        const char *start = at;
        uint64_t value = 0;
        for (; isdigit((unsigned char)*at) && value <= UINT32_MAX; at++) {
            value = value * 10 + (uint64_t)(*at - '0');
        }
        const char *after = skip_space(at);
        if (at == start || value > UINT32_MAX || (*after != ',' && *after != '\0')) {
            return fail_cell(list, found);
        }
        if (found < list->count) {
            list->cells[found] = (uint32_t)value;
        }
        at = *after == ',' ? skip_space(after + 1) : after;
    }
    return check_count(list, found);
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

static bool decode_base64(const char *text, buffer *bytes, error_info *err) {
    uint32_t bits = 0;
    int held = 0;
    const char *at = text;
    for (; *at != '\0' && *at != '='; at++) {
        int digit = base64_digit(*at);
        if (digit < 0 && !isspace((unsigned char)*at)) {
            break;
        }
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            held += 6;
        }
        if (held >= 8) {
            held -= 8;
            buffer_add_byte(bytes, (char)(bits >> held & 0xFF));
        }
    }
    if (at[strspn(at, "= \t\r\n")] != '\0') {
        return FAIL(err, ERROR_BAD_FILE, "the data is not base64, from character %zu on",
                    (size_t)(at - text) + 1);
    }
    return buffer_check(bytes, err);
}

static bool check_bytes(const tile_list *list, size_t length) {
    if (length % sizeof(uint32_t) != 0) {
        return FAIL(list->err, ERROR_BAD_FILE,
                    "the data has %zu bytes, but %zu tiles take %zu; is its compression named?",
                    length, list->count, list->count * sizeof(uint32_t));
    }
    return check_count(list, length / sizeof(uint32_t));
}

/* Decompression stops where the layer is full, so a bomb costs no more than a valid layer. */
static bool fail_excess(const tile_list *list) {
    return FAIL(list->err, ERROR_BAD_FILE,
                "the data decompresses to more than the %zu tile%s of width times height",
                list->count, plural(list->count));
}

static bool decompress_zlib(const tile_list *list, const buffer *bytes) {
    z_stream stream = {.next_in = (const Bytef *)bytes->bytes,
                       .avail_in = (uInt)bytes->length,
                       .next_out = (Bytef *)list->cells,
                       .avail_out = (uInt)(list->count * sizeof(uint32_t))};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) {
        return FAIL_MEMORY(list->err);
    }
    int status = inflate(&stream, Z_FINISH);
    const char *cause = stream.msg != NULL ? stream.msg : "it is cut short";
    inflateEnd(&stream);
    if (status == Z_STREAM_END) {
        return check_bytes(list, stream.total_out);
    }
    if (status == Z_MEM_ERROR) {
        return FAIL_MEMORY(list->err);
    }
    if (status == Z_BUF_ERROR && stream.avail_in > 0) {
        return fail_excess(list);
    }
    return FAIL(list->err, ERROR_BAD_FILE, "the compressed data is damaged: %s", cause);
}

static bool decompress_zstd(const tile_list *list, const buffer *bytes) {
    size_t length =
        ZSTD_decompress(list->cells, list->count * sizeof(uint32_t), bytes->bytes, bytes->length);
    switch (ZSTD_getErrorCode(length)) {
    case ZSTD_error_no_error:
        return check_bytes(list, length);
    case ZSTD_error_memory_allocation:
        return FAIL_MEMORY(list->err);
    case ZSTD_error_dstSize_tooSmall:
        return fail_excess(list);
    default:
        return FAIL(list->err, ERROR_BAD_FILE, "the compressed data is damaged: %s",
                    ZSTD_getErrorName(length));
    }
}

static bool decompress(const tile_list *list, tile_encoding encoding, const buffer *bytes) {
    if (encoding != TILES_BASE64) {
        return encoding == TILES_ZLIB ? decompress_zlib(list, bytes) : decompress_zstd(list, bytes);
    }
    if (!check_bytes(list, bytes->length)) {
        return false;
    }
    if (bytes->length > 0) {
        memcpy(list->cells, bytes->bytes, bytes->length);
    }
    return true;
}

static bool decode_text(const tile_list *list, tile_encoding encoding, const char *text) {
    if (encoding == TILES_CSV) {
        return decode_csv(list, text);
    }
    buffer bytes = {0};
    bool decoded = decode_base64(text, &bytes, list->err) && decompress(list, encoding, &bytes);
    buffer_free(&bytes);
    for (size_t i = 0; decoded && i < list->count; i++) {
        list->cells[i] = le32toh(list->cells[i]);
    }
    return decoded;
}

bool tile_data_admit(import_context *ctx, const cJSON *json, int64_t columns, int64_t rows) {
    if (columns * rows > (int64_t)(MAX_FILE_BYTES / sizeof(uint32_t) - ctx->cells)) {
        return FAIL_AT(ctx->err, json,
                       "with these %" PRId64 " x %" PRId64 " tiles the map is larger than the "
                       "limit of %d MiB after decompression",
                       columns, rows, MAX_FILE_BYTES / MIB);
    }
    ctx->cells += (size_t)(columns * rows);
    return true;
}

bool tile_data_decode(const cJSON *holder, const char *key, tile_encoding encoding, uint32_t *cells,
                      size_t count, error_info *err) {
    tile_list list = {cells, count, err};
    const cJSON *data = field(holder, key);
    if (!cJSON_IsArray(data) && !cJSON_IsString(data)) {
        return FAIL_AT(err, holder, "%s must be a list of tiles", key);
    }
    bool decoded = cJSON_IsArray(data) ? decode_array(&list, data)
                                       : decode_text(&list, encoding, data->valuestring);
    return decoded || error_at_line(err, data);
}
