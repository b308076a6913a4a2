#include "server/import/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/import/context.h"

bool fail_errno(error_info *err, const char *action) {
    if (errno == ENOMEM) {
        return FAIL_MEMORY(err);
    }
    char reason[128];
    return FAIL(err, ERROR_BAD_FILE, "cannot %s: %s", action,
                strerror_r(errno, reason, sizeof reason));
}

static bool fail_size(error_info *err) {
    return FAIL(err, ERROR_BAD_FILE, "the file is larger than the limit of %d MiB; split it",
                MAX_FILE_BYTES / MIB);
}

static bool terminate(buffer *content, error_info *err) {
    return buffer_text(content) != NULL || FAIL_MEMORY(err);
}

/* Reads to the end, since the file may have grown since `size` was taken. */
static bool read_all(int descriptor, size_t size, buffer *content, error_info *err) {
    for (;;) {
        size_t wanted = (content->length < size ? size - content->length : 0) + 1;
        if (buffer_reserve(content, wanted) == NULL) {
            return FAIL_MEMORY(err);
        }
        ssize_t got = read(descriptor, content->bytes + content->length,
                           content->capacity - content->length - 1);
        if (got == 0) {
            return terminate(content, err);
        }
        if (got < 0 && errno != EINTR) {
            return fail_errno(err, "read it");
        }
        content->length += got > 0 ? (size_t)got : 0;
        if (content->length > MAX_FILE_BYTES) {
            return fail_size(err);
        }
    }
}

static bool open_regular(const char *path, int *descriptor, size_t *size, error_info *err) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return fail_errno(err, "open it");
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(err, ERROR_BAD_FILE, "it is %s, not a regular file",
                    S_ISDIR(status.st_mode) ? "a folder" : "a pipe, socket or device");
    }
    if (status.st_size > MAX_FILE_BYTES) {
        return fail_size(err);
    }
    *size = (size_t)status.st_size;
    /* Without O_NONBLOCK, a pipe that took the file's place just now would hang the load. */
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    return *descriptor >= 0 || fail_errno(err, "open it");
}

bool file_read(const char *path, buffer *content, error_info *err) {
    int descriptor = -1;
    size_t size = 0;
    if (!open_regular(path, &descriptor, &size, err)) {
        return false;
    }
    bool done = read_all(descriptor, size, content, err);
    close(descriptor);
    return done;
}

bool file_read_start(const char *path, void *bytes, size_t length) {
    int descriptor = -1;
    size_t size = 0;
    error_info ignored;
    if (!open_regular(path, &descriptor, &size, &ignored)) {
        return false;
    }
    bool done = TEMP_FAILURE_RETRY(read(descriptor, bytes, length)) == (ssize_t)length;
    close(descriptor);
    return done;
}

static void add_utf8(buffer *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_byte(out, (char)(leads[trailing] | code >> (6 * trailing)));
    while (trailing-- > 0) {
        buffer_add_byte(out, (char)(0x80 | ((code >> (6 * trailing)) & 0x3F)));
    }
}

static uint32_t utf16_unit(const buffer *content, size_t at) {
    const uint8_t *bytes = (const uint8_t *)content->bytes;
    size_t high = bytes[0] == 0xFE ? 0 : 1;
    return (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
}

/* Not iconv, which would load a module from a system folder in the middle of a reload. */
static bool convert_utf16(const buffer *content, buffer *text, error_info *err) {
    if (content->length % 2 != 0) {
        return FAIL(err, ERROR_BAD_FILE, "its UTF-16 text is cut short");
    }
    for (size_t at = 2; at < content->length; at += 2) {
        uint32_t code = utf16_unit(content, at);
        if ((code & 0xF800) == 0xD800) {
            uint32_t low = at + 2 < content->length ? utf16_unit(content, at + 2) : 0;
            if (code >= 0xDC00 || (low & 0xFC00) != 0xDC00) {
                return FAIL(err, ERROR_BAD_FILE,
                            "its UTF-16 text has half of a character at byte %zu", at);
            }
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        }
        add_utf8(text, code);
    }
    return terminate(text, err);
}

static bool begins(const buffer *content, const char *mark) {
    return strncmp(content->bytes, mark, strlen(mark)) == 0;
}

bool file_decode(buffer *content, bool *marked, error_info *err) {
    *marked = true;
    if (begins(content, "\xEF\xBB\xBF")) {
        content->length -= 3;
        memmove(content->bytes, content->bytes + 3, content->length + 1);
    } else if (begins(content, "\xFF\xFE") || begins(content, "\xFE\xFF")) {
        buffer text = {0};
        bool converted = convert_utf16(content, &text, err);
        buffer_free(content);
        *content = text;
        if (!converted) {
            return false;
        }
    } else {
        *marked = false;
    }
    if (begins(content, "\x89PNG")) {
        return FAIL(err, ERROR_BAD_FILE,
                    "it is a PNG image; name it in a collider file, as "
                    "{\"type\":\"mask\",\"image\":\"NAME.png\"}");
    }
    if (memchr(content->bytes, '\0', content->length) != NULL) {
        return FAIL(err, ERROR_BAD_FILE,
                    "it has zero bytes, so it is binary, UTF-32, or UTF-16 with no byte-order "
                    "mark; save it as UTF-8 text");
    }
    return true;
}
