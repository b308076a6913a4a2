/* The calls that make requests and wait for replies. */
#include "client/lib/connection.h"
#include "client/lib/value.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A long pipeline is flushed after this many bytes, to bound its memory. */
enum { FLUSH_BYTES = 64 << 10, MESSAGE_SIZE = 96 };

struct collide_client {
    collide__connection conn;
    collide__json_builder builder;
    size_t unflushed;
};

collide_client *collide_open(const collide_options *options) {
    collide_options given = options != NULL ? *options : (collide_options){0};
    collide_client *client = calloc(1, sizeof *client);
    if (client == NULL) {
        return NULL;
    }
    collide__connection *conn = &client->conn;
    conn->fd = -1;
    conn->timeout_ms = given.timeout_ms != 0 ? given.timeout_ms : COLLIDE_DEFAULT_TIMEOUT_MS;
    conn->connector.address =
        strdup(given.address != NULL ? given.address : COLLIDE_DEFAULT_ADDRESS);
    if (conn->connector.address == NULL ||
        !collide__session_start(&conn->session, given.token, given.world)) {
        collide_close(client);
        return NULL;
    }
    return client;
}

void collide_close(collide_client *client) {
    if (client != NULL) {
        collide__connection_release(&client->conn);
        collide__release(&client->builder.text);
        free(client);
    }
}

/* The reply to a request that must not be sent, or NULL. */
static collide_value *refusal(const collide_value *request, const char *error, size_t offset) {
    if (error != NULL) {
        return collide__failure(request, "bad-request", error);
    }
    if (request == NULL) {
        char message[MESSAGE_SIZE];
        (void)snprintf(message, sizeof message, "the request is not valid JSON, at byte %zu",
                       offset + 1);
        return collide__failure(NULL, "bad-json", message);
    }
    return request->type == COLLIDE_OBJECT
               ? NULL
               : collide__failure(NULL, "bad-request", "a request is a JSON object");
}

static bool queue_built(collide_client *client) {
    collide__json_builder builder = client->builder;
    client->builder =
        (collide__json_builder){.text = {builder.text.data, 0, builder.text.capacity, false}};
    if (builder.text.failed || !collide__pending_reserve(&client->conn.pending)) {
        return false;
    }
    size_t offset = 0;
    collide_value *request = collide__parse(builder.text.data, builder.text.length, &offset);
    if (request == collide__no_memory()) {
        return false;
    }
    collide_value *reply = refusal(request, builder.error, offset);
    if (reply != NULL) {
        collide_free(request);
        collide__pending_push(&client->conn.pending, (collide__slot){.reply = reply});
        return true;
    }
    client->unflushed += builder.text.length;
    return collide__connection_queue(&client->conn, request);
}

static bool send_built(collide_client *client) {
    bool queued = queue_built(client);
    if (client->unflushed >= FLUSH_BYTES) {
        collide_flush(client);
    }
    return queued;
}

static collide_value *await(collide_client *client, collide_value *(*take)(collide__pending *)) {
    collide__connection *conn = &client->conn;
    collide_value *reply = take(&conn->pending);
    while (reply == NULL && conn->pending.count > 0) {
        client->unflushed = 0;
        collide__connection_advance(conn, true);
        reply = take(&conn->pending);
        if (reply == NULL) {
            collide_wait wait = collide__connection_wait(conn);
            struct pollfd watched = {.fd = wait.fd, .events = wait.events};
            if (poll(&watched, 1, wait.timeout_ms) < 0 && errno != EINTR) {
                collide__connection_fail(conn, "connection-lost",
                                         "the client cannot poll its socket");
            }
        }
    }
    return reply;
}

void collide_append(collide_client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    collide__vformat(&client->builder, format, arguments);
    va_end(arguments);
}

void collide_append_json(collide_client *client, const char *json, size_t length) {
    collide_value *value = collide__parse(json, length, NULL);
    if (value == collide__no_memory()) {
        client->builder.text.failed = true;
    } else if (value == NULL || client->builder.quote != 0) {
        client->builder.error = "collide_append_json takes one JSON value, outside any string";
        collide__add_text(&client->builder.text, "null");
    } else {
        collide__add(&client->builder.text, json, length);
    }
    collide_free(value);
}

bool collide_send(collide_client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    collide__vformat(&client->builder, format, arguments);
    va_end(arguments);
    return send_built(client);
}

bool collide_send_json(collide_client *client, const char *json, size_t length) {
    collide__add(&client->builder.text, json, length);
    return send_built(client);
}

collide_value *collide_call(collide_client *client, const char *format, ...) {
    if (client == NULL) {
        return collide__no_memory(); /* the only reason for collide_open to give NULL */
    }
    va_list arguments;
    va_start(arguments, format);
    collide__vformat(&client->builder, format, arguments);
    va_end(arguments);
    return queue_built(client) ? await(client, collide__pending_take_newest) : collide__no_memory();
}

collide_value *collide_receive(collide_client *client) {
    return await(client, collide__pending_take_oldest);
}

size_t collide_pending(const collide_client *client) {
    return client->conn.pending.count;
}

void collide_flush(collide_client *client) {
    client->unflushed = 0;
    collide__connection_advance(&client->conn, false);
}

collide_value *collide_poll(collide_client *client) {
    collide_value *reply = collide__pending_take_oldest(&client->conn.pending);
    if (reply != NULL) {
        return reply;
    }
    collide_flush(client);
    return collide__pending_take_oldest(&client->conn.pending);
}

collide_wait collide_wait_for(const collide_client *client) {
    return collide__connection_wait(&client->conn);
}
