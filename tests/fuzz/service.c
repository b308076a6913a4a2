/* The targets that run the whole service: request lines, and a state folder. */
#include <stdlib.h>

#include "server/json/parse.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/local.h"

enum { MOST_LINES = 64 };

/* Limits are low, so that inputs run quickly and reach them. */
static settings small_settings(void) {
    static file_path level;
    static world_source source = {DEFAULT_WORLD, level.text};
    if (level.text[0] == '\0') {
        level = path_join(sandbox.text, "level.json");
        files_write_text(sandbox.text, "level.json",
                         "{\"colliders\":{\"wall\":{\"width\":9,\"height\":1,\"tags\":[\"wall\"]},"
                         "\"door\":{\"radius\":1,\"x\":5,\"y\":5}}}");
    }
    settings config = settings_default();
    config.sources = &source;
    config.source_count = 1;
    config.max_work = 200000;
    config.max_memory = (size_t)4 << 20;
    config.max_worlds = 4;
    return config;
}

static bool is_blank(byte_span line) {
    return strspn(line.bytes, " \t\r") >= line.length;
}

/* Each must be one line, and a JSON object that says whether it is ok. */
static size_t count_replies(const buffer *out) {
    size_t count = 0;
    REQUIRE(out->state == BUFFER_OK && (out->length == 0 || out->bytes[out->length - 1] == '\n'));
    for (byte_span rest = {out->bytes, out->length}; rest.length > 0; count++) {
        byte_span line = fuzz_split(&rest, '\n');
        char *text = fuzz_copy(line);
        arena memory = {0};
        error_info err;
        const cJSON *reply = json_parse_document(text, line.length, &memory, &err);
        REQUIRE(cJSON_IsBool(cJSON_GetObjectItemCaseSensitive(reply, "ok")));
        arena_free(&memory);
        free(text);
    }
    return count;
}

static char *draw_default_world(local_service *local) {
    REQUIRE(local_reconnect(local));
    const char *reply = local_ask(local, "{\"op\":\"render\",\"show\":[\"names\"]}");
    return fuzz_copy((byte_span){reply, strlen(reply)});
}

/* Closes the service. It must start again, and look the same unless a tick moved something. */
static void check_restart(local_service *local, const settings *config, bool ticked) {
    char *before = draw_default_world(local);
    local_close(local);
    error_info err;
    REQUIRE(local_open(local, config, &err));
    char *after = draw_default_world(local);
    local_close(local);
    bool drawn = strstr(before, "<svg") != NULL && strstr(after, "<svg") != NULL;
    REQUIRE(ticked || !drawn || strcmp(before, after) == 0);
    free(before);
    free(after);
}

void fuzz_request(byte_span input) {
    char *text = fuzz_copy(input);
    request_line lines[MOST_LINES];
    size_t count = 0;
    size_t expected = 0;
    for (byte_span rest = {text, input.length}; rest.length > 0 && count < MOST_LINES;) {
        byte_span line = fuzz_split(&rest, '\n');
        lines[count++] = (request_line){line.bytes, line.length};
        expected += !is_blank(line);
    }
    settings config = small_settings();
    /* A state folder slows a run down, so only inputs that mention it get one. */
    file_path state = path_join(sandbox.text, "state");
    if (strstr(text, "durable") != NULL) {
        files_empty_folder(state.text);
        config.state = state.text;
    }
    local_service local;
    error_info err;
    REQUIRE(local_open(&local, &config, &err));
    local_run(&local, lines, count);
    size_t replies = count_replies(&local.out);
    REQUIRE(local.closed ? replies <= expected : replies == expected);
    if (config.state != NULL) {
        check_restart(&local, &config, strstr(buffer_text(&local.out), "\"events\"") != NULL);
    } else {
        local_close(&local);
    }
    free(text);
}

static void add_commit(buffer *file, byte_span records) {
    if (records.length == 0) {
        return;
    }
    buffer commit = {0};
    buffer_add(&commit, (char[COMMIT_HEADER_SIZE]){0}, COMMIT_HEADER_SIZE);
    buffer_add(&commit, records.bytes, records.length);
    commit_seal(&commit, file->length);
    buffer_add(file, commit.bytes, commit.length);
    buffer_free(&commit);
}

/* The input is the snapshot's records, the records of two commits, and then the journal's last
 * bytes as they are, with form feeds between. So most of it gets right checksums. */
static void write_state(const char *folder, byte_span input) {
    buffer file = {0};
    buffer_add(&file, (char[FILE_HEADER_SIZE]){0}, FILE_HEADER_SIZE);
    add_commit(&file, fuzz_split(&input, '\f'));
    header_encode(file.bytes, 1, file.length);
    files_write(folder, "snapshot", file.bytes, file.length);
    buffer_rewind(&file, FILE_HEADER_SIZE);
    add_commit(&file, fuzz_split(&input, '\f'));
    add_commit(&file, fuzz_split(&input, '\f'));
    buffer_add(&file, input.bytes, input.length);
    files_write(folder, "journal", file.bytes, file.length);
    buffer_free(&file);
}

static bool describe_start(const settings *config, buffer *out) {
    static const char *const questions[] = {"{\"op\":\"worlds\"}", "{\"op\":\"pairs\"}",
                                            "{\"op\":\"get\",\"name\":\"door\"}",
                                            "{\"op\":\"reload\"}", "{\"op\":\"list\"}"};
    local_service local;
    error_info err;
    if (!local_open(&local, config, &err)) {
        return false;
    }
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        buffer_add_text(out, local_ask(&local, questions[i]));
    }
    local_close(&local);
    REQUIRE(count_replies(out) == sizeof questions / sizeof *questions);
    return true;
}

/* A folder that starts once starts again, with the same content. */
void fuzz_journal(byte_span input) {
    file_path state = files_empty_folder(path_join(sandbox.text, "state").text);
    settings config = small_settings();
    config.state = state.text;
    buffer first = {0};
    buffer second = {0};
    write_state(state.text, input);
    if (describe_start(&config, &first)) {
        REQUIRE(describe_start(&config, &second));
        REQUIRE(strcmp(buffer_text(&first), buffer_text(&second)) == 0);
    }
    buffer_free(&first);
    buffer_free(&second);
}
