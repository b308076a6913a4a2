#include "client/cli/runner.h"

#include "client/cli/file.h"
#include "client/cli/help.h"
#include "client/cli/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void record(runner *run, outcome result) {
    run->worst = result > run->worst ? result : run->worst;
}

static bool is_connection_failure(const collide_value *reply) {
    static const char *const codes[] = {"connect-failed", "connection-lost", "timeout", "bad-reply",
                                        "no-memory"};
    bool found = false;
    for (size_t i = 0; !collide_ok(reply) && i < sizeof codes / sizeof *codes; i++) {
        found |= strcmp(collide_error_code(reply), codes[i]) == 0;
    }
    return found;
}

void runner_finish(runner *run) {
    for (size_t i = 0; i < run->in_flight_count; i++) {
        collide_value *reply = collide_receive(run->client);
        record(run, show_reply(run->types, reply, run->in_flight[i].style, run->in_flight[i].line));
        run->disconnected |= is_connection_failure(reply);
        collide_free(reply);
    }
    run->in_flight_count = 0;
}

static void refuse(runner *run, const char *code, const char *problem, output_style style) {
    runner_finish(run);
    record(run, show_failure(code, problem, style, run->line));
}

static void refuse_line(runner *run, const char *problem) {
    refuse(run, "bad-request", problem, run->style);
}

static void send_request(runner *run, const char *json, size_t length, output_style style) {
    if (!collide_send_json(run->client, json, length)) {
        refuse(run, "no-memory", "there is no memory for this request", style);
        return;
    }
    run->in_flight[run->in_flight_count].style = style;
    run->in_flight[run->in_flight_count++].line = run->line;
    /* Which world the next line means depends on whether a `use` worked. */
    bool may_be_use = memmem(json, length, "\"use\"", strlen("\"use\"")) != NULL;
    if (run->in_flight_count == MAX_IN_FLIGHT || may_be_use) {
        runner_finish(run);
    }
}

void runner_words(runner *run, char *const *items, size_t count) {
    command parsed = command_parse(run->operations, items, count, run->style);
    if (parsed.action == COMMAND_SEND) {
        send_request(run, parsed.request.text.data, parsed.request.text.length, parsed.style);
    } else if (parsed.action == COMMAND_INVALID) {
        refuse(run, parsed.code, parsed.problem, parsed.style);
    } else {
        runner_finish(run);
        if (parsed.operation != NULL) {
            help_operation(parsed.operation);
        } else {
            help_overview(run->operations);
        }
    }
    collide__release(&parsed.request.text);
}

void runner_line(runner *run, const char *line) {
    line += strspn(line, SPACES);
    if (*line == '\0' || *line == '#') {
        return;
    }
    if (*line == '{' || *line == '[') {
        send_request(run, line, strlen(line), run->style);
        return;
    }
    words split = words_split(line);
    if (split.items == NULL) {
        refuse(run, "no-memory", "there is no memory for this line", run->style);
    } else if (split.unclosed) {
        refuse_line(run, "a quote or a bracket is not closed");
    } else {
        runner_words(run, split.items, split.count);
    }
    free(split.items);
}

static bool has_text_after_cr(const char *line) {
    const char *cr = strchr(line, '\r');
    return cr != NULL && cr[strspn(cr, SPACES)] != '\0';
}

/* Runs the whole lines in `input`, or at the end all of it, and drops them. */
static void run_lines(runner *run, collide__buffer *input, bool ended) {
    size_t start = 0;
    while (start < input->length && !run->disconnected) {
        char *line = input->data + start, *end = memchr(line, '\n', input->length - start);
        if (end == NULL && !ended) {
            break;
        }
        size_t length = end != NULL ? (size_t)(end - line) : input->length - start;
        line[length] = '\0';
        start += length + (end != NULL);
        run->line++;
        if (strlen(line) < length) {
            refuse_line(run, "the line holds a NUL byte; save the file as UTF-8");
        } else if (end == NULL && has_text_after_cr(line)) {
            /* Such a file is one line, and a comment at its top would hide all the rest. */
            refuse_line(run, "the line ends in a bare CR; end each line with LF or CRLF");
        } else {
            runner_line(run, run->line == 1 ? skip_byte_order_mark(line) : line);
        }
    }
    collide__drop_front(input, start);
}

/* Everything read is answered before reading more, so it can serve as a coprocess. */
void runner_script(runner *run) {
    collide__buffer input = {0};
    long count = 0;
    while ((count = file_read_some(STDIN_FILENO, &input)) >= 0) {
        if (run->disconnected && input.length > 0) {
            /* Going on would apply later changes without the earlier ones. */
            print_error("stopped; the lines after line %zu were not sent", run->line);
            break;
        }
        run_lines(run, &input, count == 0);
        runner_finish(run);
        if (fflush(stdout) != 0 || count == 0) {
            break;
        }
    }
    if (count < 0) {
        record(run, print_error("cannot read standard input: %s", strerror(errno)));
    }
    collide__release(&input);
}
