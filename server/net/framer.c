#include "server/net/framer.h"

#include <assert.h>

static void advance(framer *input, size_t count) {
    input->next += count;
    input->left -= count;
    input->searched = 0;
}

bool framer_feed(framer *input, const char *bytes, size_t length) {
    if (input->skipping) {
        const char *newline = memchr(bytes, '\n', length);
        if (newline == NULL) {
            return true;
        }
        input->skipping = false;
        length -= (size_t)(newline + 1 - bytes);
        bytes = newline + 1;
    }
    if (input->left == 0) {
        input->next = bytes;
        input->left = length;
        return true;
    }
    size_t start = input->kept.length - input->left;
    buffer_add(&input->kept, bytes, length);
    input->next = input->kept.bytes + start;
    input->left = input->kept.length - start;
    return input->kept.state == BUFFER_OK;
}

bool framer_finish(framer *input) {
    return input->left == 0 || framer_feed(input, "\n", 1);
}

bool framer_keep(framer *input) {
    /* Moving only once half has been consumed keeps the copying in proportion to the stream. */
    bool worth_moving =
        input->kept.length == 0 ? input->left > 0 : input->left <= input->kept.length / 2;
    if (!worth_moving) {
        return true;
    }
    buffer rest = {0};
    if (input->left > 0) {
        buffer_add(&rest, input->next, input->left);
    }
    if (rest.state != BUFFER_OK) {
        return false;
    }
    buffer_free(&input->kept);
    input->kept = rest;
    input->next = rest.bytes;
    return true;
}

static bool is_too_long(const char *text, size_t length, size_t limit) {
    return length > limit && (length - 1 > limit || text[limit] != '\r');
}

size_t framer_peek(framer *input, size_t limit, request_line *lines, size_t most, bool *too_long) {
    size_t count = 0;
    size_t start = 0;
    size_t from = input->searched;
    *too_long = false;
    while (count < most && from < input->left) {
        const char *text = input->next + start;
        const char *newline = memchr(input->next + from, '\n', input->left - from);
        size_t length = newline != NULL ? (size_t)(newline - text) : input->left - start;
        if (newline != NULL && !is_too_long(text, length, limit)) {
            input->searched = count == 0 ? length : input->searched; /* it may be peeked often */
            lines[count++] = (request_line){text, length};
            from = start += length + 1;
            continue;
        }
        if (count == 0 && is_too_long(text, length, limit)) {
            *too_long = true;
            input->skipping = newline == NULL;
            advance(input, input->skipping ? length : length + 1);
        } else if (count == 0) {
            input->searched = length;
        }
        break;
    }
    return count;
}

void framer_consume(framer *input, const request_line *last) {
    advance(input, (size_t)(last->text - input->next) + last->length + 1);
}

bool framer_detach(framer *input, const request_line *line, buffer *memory) {
    assert(line->text == input->next);
    if (input->kept.length == 0) {
        return false;
    }
    buffer rest = {0};
    buffer_add_byte(&rest, '{');
    buffer_add(&rest, line->text + line->length, input->left - line->length);
    if (rest.state != BUFFER_OK) {
        buffer_free(&rest);
        return false;
    }
    *memory = input->kept;
    *input = (framer){.next = rest.bytes, .left = rest.length, .kept = rest};
    return true;
}

void framer_free(framer *input) {
    buffer_free(&input->kept);
    *input = (framer){0};
}
