#include "server/net/framer.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { LIMIT = 6, STREAM = 200, SEEDS = 3000 };

/* Transcripts have each line and a newline, or "!" and a newline for one that is too long. */
static void transcribe_whole(const char *stream, buffer *out) {
    while (*stream != '\0') {
        size_t length = strcspn(stream, "\n");
        size_t content = length > 0 && stream[length - 1] == '\r' ? length - 1 : length;
        buffer_add(out, content > LIMIT ? "!" : stream, content > LIMIT ? 1 : length);
        buffer_add_byte(out, '\n');
        stream += length + (stream[length] == '\n' ? 1 : 0);
    }
}

/* Takes some lines, as a turn that may end anywhere does. */
static void take_some(framer *input, rng *random, buffer *out) {
    request_line lines[4];
    bool too_long = false;
    size_t count = framer_peek(input, LIMIT, lines, (size_t)rng_int(random, 1, 4), &too_long);
    if (too_long) {
        buffer_add_text(out, "!\n");
    } else if (count > 0) {
        int taken = rng_int(random, 1, (int)count);
        for (int i = 0; i < taken; i++) {
            buffer_add(out, lines[i].text, lines[i].length + 1);
        }
        framer_consume(input, &lines[taken - 1]);
    }
}

static bool transcribe_in_pieces(const char *stream, rng *random, buffer *out) {
    framer input = {0};
    bool ok = true;
    for (size_t length = 1; ok && length > 0; stream += length) {
        char piece[30];
        length = strnlen(stream, (size_t)rng_int(random, 1, sizeof piece));
        memcpy(piece, stream, length);
        ok = length > 0 ? framer_feed(&input, piece, length) : framer_finish(&input);
        do {
            take_some(&input, random, out);
            if (!framer_has_input(&input) || rng_int(random, 0, 2) == 0) {
                ok = ok && framer_keep(&input);
                memset(piece, '?', sizeof piece);
            }
        } while (framer_has_input(&input));
        ok = ok && input.left <= LIMIT + 1 && (input.left > 0 || input.kept.capacity == 0);
    }
    framer_free(&input);
    return ok;
}

START_TEST(lines_do_not_depend_on_how_the_stream_is_cut) {
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        rng random = {seed};
        char stream[STREAM + 1] = {0};
        for (int i = rng_int(&random, 0, STREAM); i-- > 0;) {
            stream[i] = "\n\rabcde"[rng_int(&random, 0, 6)];
        }
        buffer expected = {0};
        buffer got = {0};
        transcribe_whole(stream, &expected);
        bool ok = transcribe_in_pieces(stream, &random, &got);
        ck_assert_msg(ok && strcmp(buffer_text(&got), buffer_text(&expected)) == 0, "seed %u",
                      seed);
        buffer_free(&expected);
        buffer_free(&got);
    }
}
END_TEST

START_TEST(whole_lines_are_not_copied) {
    const char *bytes = "one\ntwo\n";
    framer input = {0};
    request_line lines[3];
    bool too_long = true;
    ck_assert(framer_feed(&input, bytes, strlen(bytes)));
    ck_assert_uint_eq(framer_peek(&input, LIMIT, lines, 3, &too_long), 2);
    ck_assert_ptr_eq(lines[1].text, bytes + 4);
    framer_consume(&input, &lines[1]);
    ck_assert(!too_long && framer_keep(&input) && input.kept.capacity == 0);
}
END_TEST

START_TEST(a_line_that_was_kept_is_given_away_without_a_copy) {
    framer input = {0};
    request_line lines[3];
    bool too_long = true;
    buffer memory = {0};
    ck_assert(framer_feed(&input, "one\ntw", 6));
    ck_assert_uint_eq(framer_peek(&input, LIMIT, lines, 3, &too_long), 1);
    ck_assert(!framer_detach(&input, lines, &memory));
    framer_consume(&input, lines);
    ck_assert(framer_keep(&input) && framer_feed(&input, "o\nthree\n", 8));
    ck_assert_uint_eq(framer_peek(&input, LIMIT, lines, 3, &too_long), 2);
    ck_assert(framer_detach(&input, lines, &memory));
    ck_assert_ptr_eq(lines[0].text, memory.bytes);
    ck_assert_mem_eq(lines[0].text, "two\n", 4);
    buffer_free(&memory);
    ck_assert_uint_eq(framer_peek(&input, LIMIT, lines, 3, &too_long), 2);
    ck_assert_uint_eq(lines[0].length, 1);
    ck_assert_mem_eq(lines[1].text, "three\n", 6);
    framer_free(&input);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, lines_do_not_depend_on_how_the_stream_is_cut);
    tcase_add_test(tests, whole_lines_are_not_copied);
    tcase_add_test(tests, a_line_that_was_kept_is_given_away_without_a_copy);
}
