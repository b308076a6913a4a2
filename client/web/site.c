#include "client/web/site.h"

#include "client/cli/prometheus.h"
#include "client/cli/table.h"
#include "client/lib/buffer.h"
#include "client/lib/value.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CONNECTIONS = 64, IDLE_SECONDS = 30, MAX_BODY = 64 * 1024 };

#define JSON "application/json"
#define REFUSAL(code, message)                                                                     \
    "{\"ok\":false,\"error\":{\"code\":\"" code "\",\"message\":\"" message "\"}}\n"

typedef struct page_file {
    const char *path, *bytes;
} page_file;

static const page_file PAGE_FILES[] = {
#include "page.inc"
};

/* What lasts as long as a browser's connection. */
typedef struct visitor {
    collide_client *client;
    collide__buffer body;
} visitor;

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               const char *body) {
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CONTENT_TYPE, type},
        {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
        {MHD_HTTP_HEADER_WWW_AUTHENTICATE, status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    if (response == NULL) {
        return MHD_NO;
    }
    enum MHD_Result result = MHD_YES;
    for (size_t i = 0; i < sizeof headers / sizeof *headers && result == MHD_YES; i++) {
        if (headers[i][1] != NULL) {
            result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
        }
    }
    result = result == MHD_YES ? MHD_queue_response(connection, status, response) : result;
    MHD_destroy_response(response);
    return result;
}

static const char *media_type(const char *path) {
    const char *extension = strrchr(path, '.');
    return strcmp(extension, ".js") == 0    ? "text/javascript; charset=utf-8"
           : strcmp(extension, ".css") == 0 ? "text/css; charset=utf-8"
           : strcmp(extension, ".svg") == 0 ? "image/svg+xml"
                                            : "text/html; charset=utf-8";
}

static enum MHD_Result serve_file(struct MHD_Connection *connection, const char *path) {
    path = strcmp(path, "/") == 0 ? "/index.html" : path;
    for (size_t i = 0; i < sizeof PAGE_FILES / sizeof *PAGE_FILES; i++) {
        if (strcmp(path, PAGE_FILES[i].path) == 0) {
            return respond(connection, MHD_HTTP_OK, media_type(path), PAGE_FILES[i].bytes);
        }
    }
    return respond(connection, MHD_HTTP_NOT_FOUND, JSON, REFUSAL("not-found", "no such page"));
}

static enum MHD_Result serve_metrics(struct MHD_Connection *connection, collide_client *client) {
    collide_value *stats = collide_call(client, "{'op':'stats'}");
    char *text = NULL;
    size_t length = 0;
    enum MHD_Result result = MHD_NO;
    FILE *out = collide_ok(stats) ? open_memstream(&text, &length) : NULL;
    if (out != NULL) {
        prometheus_write(out, stats);
        bool written = !ferror(out);
        if (fclose(out) == 0 && written) {
            result = respond(connection, MHD_HTTP_OK, "text/plain; version=0.0.4", text);
        }
    } else if (!collide_ok(stats)) {
        result = respond(connection, MHD_HTTP_BAD_GATEWAY, JSON, collide_json(stats, NULL));
    }
    free(text);
    collide_free(stats);
    return result;
}

/* The daemon refuses a repeated key, so it cannot read these fields another way. */
static bool only_reads(const collide_value *request) {
    static const char *const READS[] = {"worlds", "changes", "verdicts", "overlap"};
    for (size_t i = 0; i < sizeof READS / sizeof *READS; i++) {
        if (text_is(request, "op", READS[i])) {
            return true;
        }
    }
    return text_is(request, "op", "shoot") && collide_true(collide_get(request, "dry_run"));
}

static enum MHD_Result serve_request(struct MHD_Connection *connection, visitor *from) {
    collide__buffer *body = &from->body;
    collide_value *request =
        body->length > 0 ? collide__parse(body->data, body->length, NULL) : NULL;
    bool allowed = only_reads(request);
    collide_free(request);
    if (!allowed) {
        return respond(connection, MHD_HTTP_FORBIDDEN, JSON,
                       REFUSAL("read-only", "the inspector passes on only worlds, changes, "
                                            "verdicts, overlap, and shoot with dry_run"));
    }
    if (!collide_send_json(from->client, body->data, body->length)) {
        return MHD_NO;
    }
    collide_value *reply = collide_receive(from->client);
    enum MHD_Result result = respond(connection, MHD_HTTP_OK, JSON, collide_json(reply, NULL));
    collide_free(reply);
    return result;
}

static enum MHD_Result route(const site *served, struct MHD_Connection *connection, visitor *from,
                             const char *method, const char *path) {
    bool api = strcmp(path, "/api") == 0, metrics = strcmp(path, "/metrics") == 0;
    if (!guard_is_same_site(&served->access, connection)) {
        return respond(connection, MHD_HTTP_FORBIDDEN, JSON,
                       REFUSAL("foreign-host", "the Host or Origin is not this server's; to "
                                               "reach it by a name, start it with --host NAME"));
    }
    if (api ? strcmp(method, "POST") != 0
            : strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, JSON,
                       REFUSAL("bad-method", "/api takes POST, and every other path GET"));
    }
    if (!api && !metrics) {
        return serve_file(connection, path);
    }
    if (!guard_has_token(&served->access, connection)) {
        return respond(connection, MHD_HTTP_UNAUTHORIZED, JSON,
                       REFUSAL("web-token", "send the inspector's token as a Bearer token"));
    }
    return api ? serve_request(connection, from) : serve_metrics(connection, from->client);
}

/* Called once for the headers, once for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *length, void **begun) {
    (void)version;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT);
    visitor *from = info != NULL ? info->socket_context : NULL;
    if (from == NULL || from->client == NULL) {
        return MHD_NO;
    }
    if (*begun == NULL) {
        *begun = from;
        from->body.length = 0;
        return MHD_YES;
    }
    if (*length == 0) {
        return route(user, connection, from, method, path);
    }
    collide__add(&from->body, data, *length);
    *length = 0;
    return from->body.failed || from->body.length > MAX_BODY ? MHD_NO : MHD_YES;
}

static void on_connection(void *user, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode event) {
    (void)connection;
    visitor *from = *context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = from = calloc(1, sizeof *from);
        if (from != NULL) {
            from->client = collide_open(&((const site *)user)->daemon);
        }
    } else if (from != NULL) {
        collide_close(from->client);
        collide__release(&from->body);
        free(from);
    }
}

struct MHD_Daemon *site_start(site *served, int listener) {
    return MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL,
                            NULL, on_request, served, MHD_OPTION_LISTEN_SOCKET, listener,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, served,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
}
