/* libFuzzer's entry points, and what the targets share. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static const struct {
    const char *option;
    void (*run)(byte_span input);
} targets[] = {
    {"--target=request", fuzz_request},     {"--target=json", fuzz_json},
    {"--target=collider", fuzz_collider},   {"--target=tiled-json", fuzz_tiled_json},
    {"--target=tiled-xml", fuzz_tiled_xml}, {"--target=ldtk", fuzz_ldtk},
    {"--target=geojson", fuzz_geojson},     {"--target=png", fuzz_png},
    {"--target=journal", fuzz_journal},     {"--target=recording", fuzz_recording},
};

static void (*chosen)(byte_span input);
file_path sandbox;

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    for (size_t i = 0; *argc > 1 && i < sizeof targets / sizeof *targets; i++) {
        if (strcmp((*argv)[1], targets[i].option) == 0) {
            chosen = targets[i].run;
        }
    }
    REQUIRE(chosen != NULL && "the first argument is --target=NAME");
    const char *folder = getenv("FUZZ_SANDBOX");
    REQUIRE(folder != NULL && strlen(folder) < sizeof sandbox.text);
    memcpy(sandbox.text, folder, strlen(folder) + 1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    confined = true;
    chosen((byte_span){(const char *)bytes, length});
    confined = false;
    return 0;
}

void fuzz_fail(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

byte_span fuzz_split(byte_span *input, char separator) {
    const char *end = memchr(input->bytes, separator, input->length);
    byte_span part = {input->bytes, end != NULL ? (size_t)(end - input->bytes) : input->length};
    size_t taken = part.length + (end != NULL);
    *input = (byte_span){input->bytes + taken, input->length - taken};
    return part;
}

char *fuzz_copy(byte_span text) {
    char *copy = malloc(text.length + 1);
    REQUIRE(copy != NULL);
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}
