/* Recordings. Each is refused by name, or can be replayed, judged again and restored. */
#include <stdlib.h>

#include "server/json/parse.h"
#include "server/ops/op_table.h"
#include "server/record/chunk.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/local.h"

#define FILE_NAME "20000101T000000.000Z-m.rec.open"

/* The input is chunks before compression, each a label and its content with a form feed after, and
 * then the file's last bytes as they are. So most of it gets right checksums. */
static void write_recording(const char *folder, byte_span input) {
    static ZSTD_CCtx *context;
    context = context != NULL ? context : ZSTD_createCCtx();
    buffer file = {0}, frame = {0}, commit = {0};
    buffer_add(&file, RECORDING_MAGIC "\1\0\0\0", RECORDING_HEADER_SIZE);
    while (memchr(input.bytes, '\f', input.length) != NULL) {
        byte_span chunk = fuzz_split(&input, '\f');
        chunk_label label = {0};
        chunk_take_label(&chunk, &label);
        error_info err;
        buffer content = {.bytes = (char *)chunk.bytes, .length = chunk.length};
        REQUIRE(chunk_compress(context, &content, &frame, &err));
        chunk_encode(&commit, &label, &frame, file.length);
        buffer_add(&file, commit.bytes, commit.length);
    }
    buffer_add(&file, input.bytes, input.length);
    files_write(folder, FILE_NAME, file.bytes, file.length);
    buffer_free(&file);
    buffer_free(&frame);
    buffer_free(&commit);
}

static void ask_questions(local_service *local) {
    static const char *const QUESTIONS[] = {
        "{\"op\":\"worlds\",\"detail\":true}",
        "{\"op\":\"verdicts\",\"world\":\"m\",\"target\":\"a\"}",
        "{\"op\":\"changes\",\"world\":\"m\"}",
        "{\"op\":\"changes\",\"world\":\"m#1\",\"at\":2.5}",
        "{\"op\":\"validate-hit\",\"world\":\"m#1\",\"target\":\"a\",\"from\":[0,0],\"to\":[9,0],"
        "\"at\":1}",
        "{\"op\":\"validate-hit\",\"world\":\"m\",\"target\":\"a\",\"from\":[0,0],\"to\":[9,0],"
        "\"verdict\":1}",
        "{\"op\":\"tick\",\"world\":\"m\",\"tick\":99}"};
    for (size_t i = 0; i < sizeof QUESTIONS / sizeof *QUESTIONS; i++) {
        const char *reply = local_ask(local, QUESTIONS[i]);
        arena memory = {0};
        error_info err;
        REQUIRE(reply != NULL && json_parse_document(reply, strlen(reply), &memory, &err) != NULL);
        arena_free(&memory);
    }
    local_close(local);
}

void fuzz_recording(byte_span input) {
    file_path folder = files_empty_folder(path_join(sandbox.text, "recordings").text);
    file_path path = path_join(folder.text, FILE_NAME);
    write_recording(folder.text, input);
    settings config = settings_default();
    config.max_work = 200000;
    config.replays = (cld_names){(const char *[]){path.text}, 1};
    local_service local;
    error_info err;
    if (local_open(&local, &config, &err)) {
        ask_questions(&local);
        REQUIRE(service_check(&OP_TABLE, &config, &err) || err.code == ERROR_BAD_FILE);
    } else {
        REQUIRE(strstr(err.message, FILE_NAME) != NULL);
    }
    config.replays.count = 0;
    config.record = folder.text;
    REQUIRE(local_open(&local, &config, &err));
    ask_questions(&local);
}
