/* Files as people save them, folders, and what is no file at all. */
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/base/buffer.h"
#include "tests/import/loading.h"
#include "tests/support/allocator.h"

/* Each holds one collider with this name, which has characters of two, three and four bytes. */
#define NAME "caf\xC3\xA9 \xE5\xA3\x81 \xF0\x9F\xA6\xA2"

static const char *const samples[][2] = {
    {"a.json", "{\n\"colliders\": {\n\"" NAME "\": {\"radius\": 2}\n}\n}\n"},
    {"A.GEOJSON", "{\"type\":\"feature\",\n\"id\":\"" NAME "\",\n"
                  "\"geometry\":{\"type\":\"POINT\",\"coordinates\":[1,2]}}"},
    {"A.TMJ", "{\"layers\":[{\"type\":\"TileLayer\",\"name\":\"" NAME "\",\"width\":1,\"height\":2,"
              "\"properties\":{\"SOLID\":true},\"data\":[1,\n1]}],\n\"tilesets\":[{}],"
              "\"tilewidth\":8,\"tileheight\":8,\"type\":\"MAP\"}"},
    {"A.TMX", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map tilewidth=\"8\" tileheight=\"8\">\n"
              "<objectgroup name=\"o\">\n<object name=\"" NAME "\"/>\n</objectgroup>\n</map>\n"},
};

static const char *write_encoded(const char *name, const char *text, const char *encoding) {
    char bytes[2048];
    char *from = (char *)text;
    char *to = bytes;
    size_t left = strlen(text);
    size_t room = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    return write_bytes(name, bytes, sizeof bytes - room);
}

START_TEST(any_encoding_and_line_end_gives_the_same_world) {
    const char *name = scratch_text("d\xC3\xA9j\xC3\xA0 vu/%s", samples[_i][0]);
    load(scratch_write(name, samples[_i][1]));
    ck_assert_str_eq(all_names(), NAME);
    const char *clean = world_text();

    const char *saved = "\xEF\xBB\xBF";
    for (const char *at = samples[_i][1]; *at != '\0'; at++) {
        saved = scratch_text(*at == '\n' ? "%s\r%c" : "%s%c", saved, *at);
    }
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < COUNT(encodings); i++) {
        write_encoded(name, saved, encodings[i]);
        load(scratch_path("d\xC3\xA9j\xC3\xA0 vu"));
        ck_assert_str_eq(world_text(), clean);
    }
}
END_TEST

START_TEST(other_encodings_are_named) {
    const char *text = "{\"colliders\":{\"caf\xC3\xA9\":{\"radius\":1}}}";
    expect_refusal(write_encoded("a.json", text, "ISO-8859-1"), "UTF-8");
    expect_refusal(write_encoded("a.json", text, "UTF-16LE"), "UTF-16 with no byte-order mark");
    expect_refusal(write_encoded("a.json", text, "UTF-32"), "UTF-32");
    expect_refusal(write_bytes("a.json", "\xFF\xFE[\0]", 5), "UTF-16 text is cut short");
    expect_refusal(write_bytes("a.json", "\xFE\xFF\xD8\x00\x00]", 6), "half of a character");
    expect_refusal(write_bytes("a.json", "\xFE\xFF\xD8\x00", 4), "half of a character");
    expect_refusal(write_bytes("a.png", "\x89PNG\r\n", 6), "name it in a collider file");
}
END_TEST

START_TEST(xml_may_declare_latin_1) {
    load_text("a.tmx", "<?xml version='1.0' encoding='ISO-8859-1'?><map tilewidth='1' tileheight="
                       "'1'><objectgroup name='o'><object name='caf\xE9'/></objectgroup></map>");
    ck_assert_str_eq(all_names(), "caf\xC3\xA9");
}
END_TEST

START_TEST(what_is_no_file_is_refused_without_waiting) {
    expect_refusal(scratch_path("missing.json"), "No such file");
    ck_assert_int_eq(mkfifo(scratch_path("pipe.json"), 0600), 0);
    expect_refusal(scratch_path("pipe.json"), "not a regular file");
    expect_refusal(scratch_path(""), "pipe.json: it is a pipe");
    expect_refusal("/dev/zero", "not a regular file");
    scratch_write("picture.png/file", "");
    expect_refusal(write_text("a.json", "{'type':'mask','image':'picture.png'}"), "it is a folder");
}
END_TEST

START_TEST(a_file_over_the_limit_is_refused) {
    const char *path = scratch_write("huge.json", "");
    ck_assert_int_eq(truncate(path, (256 << 20) + 1), 0);
    expect_refusal(path, "limit of 256 MiB");
}
END_TEST

static const char *write_folder(void) {
    write_text("f/b.json", "{'radius':1}");
    write_text("f/Z.GeoJSON", "{'type':'Point','coordinates':[0,0]}");
    write_text("f/a.b.tmx", "<map tilewidth='1' tileheight='1'/>");
    write_text("f/.hidden.json", "broken");
    write_text("f/set.tsx", "broken");
    write_text("f/set.PNG", "broken");
    write_text("f/set.json", "{'type':'tileset'}");
    write_text("f/old-set.json", "{'tilewidth':16,'tileheight':16}");
    write_text("f/set.xml", "<tileset/>");
    write_text("f/crate.json", "{'type':'template','object':{}}");
    write_text("f/schema.json", "{'$schema':'http://json-schema.org/schema#','definitions':{}}");
    write_text("f/notes.txt", "broken");
    write_text("f/more.json/c.json", "{'radius':1}");
    return scratch_path("f");
}

START_TEST(a_folder_gives_its_levels) {
    load(write_folder());
    ck_assert_str_eq(all_names(), "Z/0 b");
    expect_note(LEVEL_WARNING, "f/notes.txt: skipped");
    expect_note(LEVEL_WARNING, "f/more.json: skipped");
    ck_assert_ptr_null(strstr(all_notes(), "set."));
    expect_refusal(scratch_path("f/set.json"), "it is a Tiled tileset; load the map");
    expect_refusal(scratch_path("f/crate.json"), "it is a Tiled template");
}
END_TEST

START_TEST(an_empty_folder_warns) {
    scratch_write("f/.hidden", "");
    load(scratch_path("f"));
    expect_note(LEVEL_WARNING, "the folder gave no collider");
}
END_TEST

START_TEST(names_are_distinct_across_files) {
    write_text("f/a.json", "{'radius':1}");
    write_text("f/b.json", "{'colliders':{\n'a':{'radius':1}}}");
    expect_refusal(scratch_path("f"), "f/b.json: line 2: two colliders are named 'a'");
}
END_TEST

static bool list_stem(void *user, const char *path, const char *stem, error_info *err) {
    ck_assert_int_eq(access(path, R_OK), 0);
    buffer_printf(user, "%s ", stem);
    return strcmp(stem, "stop") != 0 || FAIL(err, ERROR_EXISTS, "stopped");
}

START_TEST(each_file_visits_levels_in_byte_order) {
    buffer stems = {0};
    const char *folder = write_folder();
    write_text("f/broken.json", "{");
    ck_assert(level_each_file(folder, &load_options, list_stem, &stems, &load_error));
    ck_assert_str_eq(buffer_text(&stems), "Z a.b b broken ");

    write_text("f/stop.tmj", "");
    write_text("f/unreached.tmj", "");
    buffer_rewind(&stems, 0);
    ck_assert(!level_each_file(folder, &load_options, list_stem, &stems, &load_error));
    ck_assert_str_eq(buffer_text(&stems), "Z a.b b broken stop ");
    ck_assert_int_eq(load_error.code, ERROR_EXISTS);

    ck_assert(
        !level_each_file(scratch_path("f/b.json"), &load_options, list_stem, &stems, &load_error));
    ck_assert_ptr_nonnull(strstr(load_error.message, "b.json: cannot list the folder"));
    buffer_free(&stems);
}
END_TEST

static const char *const fixtures[] = {FIXTURES "shapes.json", FIXTURES "park.geojson",
                                       FIXTURES "keep.tmj", FIXTURES "keep.tmx"};

START_TEST(running_out_of_memory_leaks_nothing) {
    test_allocator memory;
    load_options.allocator = &memory.allocator;
    bool done = false;
    for (size_t fail_from = 1; !done; fail_from++) {
        memory = test_allocator_make();
        memory.fail_from = fail_from;
        done = try_load(fixtures[_i]);
        ck_assert_msg(done || load_error.code == ERROR_OUT_OF_MEMORY, "%s", load_error.message);
        unload();
        ck_assert_uint_eq(memory.live_bytes, 0);
    }
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused) {
    const char *text = scratch_read(fixtures[_i]);
    for (size_t length = 0; length + 2 < strlen(text); length += 7) {
        expect_refusal(write_bytes("cut", text, length), "");
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_encoding_and_line_end_gives_the_same_world, 0, COUNT(samples));
    tcase_add_test(tests, other_encodings_are_named);
    tcase_add_test(tests, xml_may_declare_latin_1);
    tcase_add_test(tests, what_is_no_file_is_refused_without_waiting);
    tcase_add_test(tests, a_file_over_the_limit_is_refused);
    tcase_add_test(tests, a_folder_gives_its_levels);
    tcase_add_test(tests, an_empty_folder_warns);
    tcase_add_test(tests, names_are_distinct_across_files);
    tcase_add_test(tests, each_file_visits_levels_in_byte_order);
    tcase_add_loop_test(tests, running_out_of_memory_leaks_nothing, 0, COUNT(fixtures));
    tcase_add_loop_test(tests, a_file_cut_anywhere_is_refused, 0, COUNT(fixtures));
}
