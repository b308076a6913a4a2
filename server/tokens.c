#include "server/tokens.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/text.h"
#include "server/json/write.h"
#include "server/net/connection.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACES " \t\r\n\v\f"

enum {
    /* As a JSON string. The rest of an `auth` line is left for its keys, `id` and `world`. */
    MAX_WRITTEN_TOKEN = UNAUTHENTICATED_MAX_LINE - 512,
    MAX_FILE = 4 * UNAUTHENTICATED_MAX_LINE,
};

static bool fail_too_long(error_info *err) {
    return FAIL(err, ERROR_TOO_LARGE,
                "the token is too long for an \"auth\" line; use at most %d bytes",
                MAX_WRITTEN_TOKEN - 2);
}

/* `text` has room for MAX_FILE and a NUL. */
static bool read_text(const char *path, char *text, error_info *err) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return FAIL(err, ERROR_BAD_FILE, "%s", strerror(errno));
    }
    size_t length = fread(text, 1, MAX_FILE, file);
    int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    text[length] = '\0';
    if (error != 0) {
        return FAIL(err, ERROR_BAD_FILE, "%s", strerror(error));
    }
    if (length == MAX_FILE) {
        return fail_too_long(err);
    }
    for (size_t at = 0; at < length; at += utf8_length(text + at)) {
        if (text[at] == '\0' || utf8_length(text + at) == 0) {
            return FAIL(err, ERROR_BAD_FILE,
                        "it is not UTF-8 text; make one with: openssl rand -hex 32");
        }
    }
    return true;
}

static char *trim(char *text) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
    }
    text += strspn(text, SPACES);
    for (size_t end = strlen(text); end > 0 && strchr(SPACES, text[end - 1]) != NULL; end--) {
        text[end - 1] = '\0';
    }
    return text;
}

static bool check_length(const char *token, error_info *err) {
    if (*token == '\0') {
        return FAIL(err, ERROR_BAD_FILE, "it is empty; make a token with: openssl rand -hex 32");
    }
    buffer written = {0};
    json_write_string(&written, token);
    bool ok =
        buffer_check(&written, err) && (written.length <= MAX_WRITTEN_TOKEN || fail_too_long(err));
    buffer_free(&written);
    return ok;
}

static bool read_token(const char *path, arena *memory, const char **token, error_info *err) {
    char text[MAX_FILE + 1];
    if (!read_text(path, text, err)) {
        return false;
    }
    const char *trimmed = trim(text);
    *token = arena_copy(memory, trimmed, strlen(trimmed));
    return *token != NULL ? check_length(trimmed, err) : FAIL_MEMORY(err);
}

static bool load(const char *path, const char *credential, arena *memory, const char **token,
                 error_info *err) {
    char found[PATH_MAX];
    const char *folder = getenv("CREDENTIALS_DIRECTORY");
    if (path == NULL && folder != NULL) {
        (void)snprintf(found, sizeof found, "%s/%s", folder, credential);
        /* Only absence means no token: any other trouble must not leave the daemon open. */
        path = access(found, F_OK) == 0 || errno != ENOENT ? found : NULL;
    }
    if (path != NULL && !read_token(path, memory, token, err)) {
        error_prefix(err, "token file %s: ", path);
        return false;
    }
    return true;
}

bool tokens_load(options *chosen, error_info *err) {
    settings *config = &chosen->config;
    if (!load(chosen->token_file, "collided.token", &chosen->memory, &config->token, err) ||
        !load(chosen->read_token_file, "collided.read-token", &chosen->memory, &config->read_token,
              err)) {
        return false;
    }
    if (config->read_token == NULL) {
        return true;
    }
    if (config->token == NULL) {
        return FAIL(err, ERROR_BAD_REQUEST,
                    "a read token limits nobody unless a token is required; give --token-file too");
    }
    return strcmp(config->token, config->read_token) != 0 ||
           FAIL(err, ERROR_BAD_FILE, "the read token is the same as the token; make it different");
}
