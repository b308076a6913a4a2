/* Level files. Each loads, or fails with a message that names it, and leaks nothing. */
#include <endian.h>
#include <stdlib.h>
#include <zlib.h>

#include "server/base/text.h"
#include "server/import/level.h"
#include "server/json/collider_json.h"
#include "server/json/parse.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/allocator.h"

static void read_note(void *user, level_note_kind kind, const char *text) {
    (void)user, (void)kind;
    REQUIRE(strlen(text) > 0);
}

/* A durable world stores its copy of a level as this text, and must be able to read it back. */
static bool reads_back(void *user, const cld_collider *collider) {
    (void)user;
    buffer text = {0};
    arena memory = {0};
    error_info err;
    collider_write(&text, collider);
    REQUIRE(text_is_name(collider->name) && buffer_text(&text) != NULL);
    const cJSON *json = json_parse_line(text.bytes, text.length, &memory, &err);
    cld_collider again = {0};
    REQUIRE(json != NULL &&
            collider_read(&(collider_reader){.memory = &memory, .err = &err}, json, &again));
    buffer text_again = {0};
    collider_write(&text_again, &again);
    REQUIRE(strcmp(text.bytes, buffer_text(&text_again)) == 0);
    cld_shape_release(again.shape);
    buffer_free(&text_again);
    buffer_free(&text);
    arena_free(&memory);
    return true;
}

static void load(const char *name) {
    test_allocator memory = test_allocator_make();
    static const level_selector selectors[] = {
        {ROLE_SENSOR, "class:*r*l"}, {ROLE_MARKER, "property:hp=1"}, {ROLE_SOLID, "pack*"}};
    enum { COUNT = sizeof selectors / sizeof *selectors };
    bool matched[COUNT] = {false};
    level_options options = {.allocator = &memory.allocator,
                             .selectors = {selectors, COUNT},
                             .selector_matched = matched,
                             .edges = true,
                             .note = read_note};
    level loaded = {0};
    cld_world_options empty = {.allocator = &memory.allocator};
    REQUIRE(cld_world_create(&empty, &loaded.world) == CLD_OK);
    error_info err;
    if (level_load(path_join(sandbox.text, name).text, &options, &loaded, &err)) {
        cld_view now = cld_world_now(loaded.world);
        REQUIRE(cld_view_each(&now, "", NULL, reads_back, NULL) == CLD_OK);
    } else {
        REQUIRE(err.code == ERROR_BAD_FILE && strstr(err.message, name) != NULL);
    }
    cld_world_destroy(loaded.world);
    REQUIRE(memory.live_bytes == 0);
}

/* The input is a map and two files that it may link to, with form feeds between. */
static void load_map(byte_span input, const char *map, const char *first, const char *second) {
    const char *names[] = {map, first, second};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        byte_span part = fuzz_split(&input, '\f');
        files_write(sandbox.text, names[i], part.bytes, part.length);
    }
    load(map);
}

void fuzz_tiled_json(byte_span input) {
    load_map(input, "map.tmj", "tiles.tsj", "thing.tj");
}

void fuzz_tiled_xml(byte_span input) {
    load_map(input, "map.tmx", "tiles.tsx", "thing.tx");
}

void fuzz_ldtk(byte_span input) {
    load_map(input, "mine.ldtk", "mine/Shaft.ldtkl", "mine/Cave.ldtkl");
}

void fuzz_geojson(byte_span input) {
    files_write(sandbox.text, "zones.geojson", input.bytes, input.length);
    load("zones.geojson");
}

/* The input is a collider file, a form feed, and the image that it may name. */
void fuzz_collider(byte_span input) {
    byte_span text = fuzz_split(&input, '\f');
    files_write(sandbox.text, "colliders.json", text.bytes, text.length);
    files_write(sandbox.text, "sprite.png", input.bytes, input.length);
    load("colliders.json");
}

/* A chunk is its data's length, a type, the data, and a checksum of type and data. */
static void mend_checksums(unsigned char *png, size_t length) {
    enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };
    for (size_t at = SIGNATURE_SIZE; at + CHUNK_OVERHEAD <= length;) {
        uint32_t size;
        memcpy(&size, png + at, sizeof size);
        size = be32toh(size);
        if (size > length - at - CHUNK_OVERHEAD) {
            return;
        }
        uint32_t sum = htobe32((uint32_t)crc32(0, png + at + 4, size + 4));
        at += size + CHUNK_OVERHEAD;
        memcpy(png + at - sizeof sum, &sum, sizeof sum);
    }
}

void fuzz_png(byte_span input) {
    char *png = fuzz_copy(input);
    mend_checksums((unsigned char *)png, input.length);
    files_write(sandbox.text, "sprite.png", png, input.length);
    free(png);
    files_write_text(sandbox.text, "mask.json", "{\"type\":\"mask\",\"image\":\"sprite.png\"}");
    load("mask.json");
}
