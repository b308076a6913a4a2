#include "client/cli/file.h"

#include "client/cli/print.h"
#include "client/cli/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
enum {
    READ_SIZE = 64 << 10,
    MAX_HELD = 256 << 20, /* far past any request; it stops a wrong file from filling memory */
};

long file_read_some(int fd, collide__buffer *out) {
    if (out->length > MAX_HELD) {
        errno = EFBIG;
        return -1;
    }
    if (!collide__reserve(out, READ_SIZE + 1)) {
        errno = ENOMEM;
        return -1;
    }
    ssize_t count = 0;
    do {
        count = read(fd, out->data + out->length, READ_SIZE);
    } while (count < 0 && errno == EINTR);
    out->length += count > 0 ? (size_t)count : 0;
    out->data[out->length] = '\0';
    return count;
}

const char *skip_byte_order_mark(const char *text) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? text + length : text;
}

static char *trimmed_copy(const char *text) {
    text = skip_byte_order_mark(text);
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1]) != NULL) {
        length--;
    }
    return strndup(text, length);
}

char *file_read_trimmed(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }
    collide__buffer content = {0};
    long count = 0;
    do {
        count = file_read_some(fd, &content);
    } while (count > 0);
    char *text = NULL;
    if (count == 0 && strlen(content.data) == content.length) {
        text = trimmed_copy(content.data);
    } else if (count == 0) {
        errno = EILSEQ;
    }
    int error = errno;
    close(fd);
    collide__release(&content);
    errno = error;
    return text;
}

char *file_read_token(const char *path) {
    char *token = file_read_trimmed(path);
    if (token != NULL && *token != '\0') {
        return token;
    }
    print_error("cannot read a token from %s: %s", path,
                token == NULL ? strerror(errno) : "the file is empty");
    free(token);
    return NULL;
}
