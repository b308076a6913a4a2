/* libcollide-client: talks to collided. It needs only the C library.
 *
 *     collide_client *client = collide_open(NULL);
 *     collide_value *reply = collide_call(client, "{'op':'point-in','name':%s,'point':[%g,%g]}",
 *                                         name, x, y);
 *     bool inside = collide_true(collide_get(reply, "inside"));
 *     collide_free(reply);
 *
 * Every request gets exactly one reply, in order. What goes wrong on this side of the wire comes as
 * a reply too, with the request's `id`, "ok":false and one of these codes:
 *
 *     bad-request, bad-json   it was not sent: a NaN, say, or not one JSON object
 *     connect-failed          it was not sent
 *     connection-lost, timeout, bad-reply, no-memory
 *                             the daemon may or may not have carried it out
 *
 * No request is ever repeated. The next one connects again, with the same token and world.
 * A client belongs to one thread at a time. Nothing here raises SIGPIPE or depends on the locale.
 */
#ifndef COLLIDE_CLIENT_H
#define COLLIDE_CLIENT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#define COLLIDE_API extern "C" __attribute__((visibility("default")))
#else
#define COLLIDE_API __attribute__((visibility("default")))
#endif
#define COLLIDE_FORMAT __attribute__((format(printf, 2, 3)))

#define COLLIDE_DEFAULT_ADDRESS "127.0.0.1:7421"
#define COLLIDE_DEFAULT_TIMEOUT_MS 10000

typedef struct collide_client collide_client;
typedef struct collide_value collide_value; /* a reply, or a part of one */

/* Zero, for any field, means its default. The strings are copied. */
typedef struct collide_options {
    const char *address; /* HOST:PORT, [V6]:PORT or unix:PATH */
    const char *token;   /* white space around it is dropped */
    /* For requests that name no world, `world-create` and `world-drop` aside; it need not exist
     * yet. A `use` request replaces it, as an `auth` request does the token. */
    const char *world;
    /* How long the daemon may keep the oldest request waiting in silence; negative for ever. */
    int timeout_ms;
} collide_options;

/* Makes a client, which connects when it has something to send. `options` may be NULL.
 * Gives NULL only when out of memory. */
COLLIDE_API collide_client *collide_open(const collide_options *options);

/* Drops the connection, and any request whose reply was not taken. Accepts NULL. */
COLLIDE_API void collide_close(collide_client *client);

/* ---- Requests ----
 *
 * A format is JSON, in which strings may also stand in single quotes, with these conversions:
 *
 *     %s  %.*s               text, escaped; it gets quotes unless it stands inside a string
 *     %g  %f                 a double, which reads back exactly; NaN and infinity are refused
 *     %d  %i  %u             an integer, also with l, ll or z
 *     %%                     a percent sign
 *
 * Text from users is safe as an argument, never as the format.
 */

/* Sends a request and waits for its reply, which the caller frees. Never NULL. Replies to earlier
 * requests stay queued. */
COLLIDE_API collide_value *collide_call(collide_client *client, const char *format,
                                        ...) COLLIDE_FORMAT;

/* Queues a request without waiting; any number may be queued. False means that memory ran out, and
 * that this request alone was not queued and gets no reply. */
COLLIDE_API bool collide_send(collide_client *client, const char *format, ...) COLLIDE_FORMAT;

/* The same, for ready-made JSON. */
COLLIDE_API bool collide_send_json(collide_client *client, const char *json, size_t length);

/* These build a long request in pieces; the next call or send adds the last piece, and reports an
 * error in any of them. `json` is one complete value. */
COLLIDE_API void collide_append(collide_client *client, const char *format, ...) COLLIDE_FORMAT;
COLLIDE_API void collide_append_json(collide_client *client, const char *json, size_t length);

/* Waits for the oldest reply, which the caller frees. NULL when no request is pending. */
COLLIDE_API collide_value *collide_receive(collide_client *client);

/* How many requests have a reply still to be taken. */
COLLIDE_API size_t collide_pending(const collide_client *client);

/* ---- Without waiting ----
 *
 * Only looking up a host name can block. These calls, and sends, do so only until it has worked
 * once, so use a numeric address or begin with a collide_call.
 */

/* Sends and reads what it can at once. */
COLLIDE_API void collide_flush(collide_client *client);

/* The oldest reply, or NULL if it has not come; flushes when none is at hand. */
COLLIDE_API collide_value *collide_poll(collide_client *client);

/* For an event loop: once collide_poll gives NULL with requests pending, wait for `events` (POLLIN,
 * POLLOUT) on `fd` for at most `timeout_ms` (-1: no limit), and poll again. The descriptor changes
 * with each connection, and is -1 when there is none. */
typedef struct collide_wait {
    int fd;
    short events;
    int timeout_ms;
} collide_wait;

COLLIDE_API collide_wait collide_wait_for(const collide_client *client);

/* ---- Replies ----
 *
 * Each of these accepts NULL, so look-ups chain. What they give lives as long as the reply.
 */

typedef enum collide_type {
    COLLIDE_MISSING, /* the type of NULL */
    COLLIDE_NULL,
    COLLIDE_BOOLEAN,
    COLLIDE_NUMBER,
    COLLIDE_STRING,
    COLLIDE_ARRAY,
    COLLIDE_OBJECT,
} collide_type;

/* Frees a whole reply, never a part. Replies outlive their client. */
COLLIDE_API void collide_free(collide_value *reply);

COLLIDE_API bool collide_ok(const collide_value *reply);
/* Both are "" for a reply that is ok. */
COLLIDE_API const char *collide_error_code(const collide_value *reply);
COLLIDE_API const char *collide_error_message(const collide_value *reply);

COLLIDE_API collide_type collide_type_of(const collide_value *value);
COLLIDE_API bool collide_true(const collide_value *value);          /* only for `true` */
COLLIDE_API double collide_number(const collide_value *value);      /* NaN for other types */
COLLIDE_API const char *collide_string(const collide_value *value); /* "" for other types */

/* A member or an item, or NULL. Both take time in proportion to its position. */
COLLIDE_API const collide_value *collide_get(const collide_value *object, const char *key);
COLLIDE_API const collide_value *collide_at(const collide_value *array, size_t index);

/* To walk an array or an object. */
COLLIDE_API size_t collide_count(const collide_value *container);
COLLIDE_API const collide_value *collide_first(const collide_value *container);
COLLIDE_API const collide_value *collide_next(const collide_value *item);
COLLIDE_API const char *collide_key(const collide_value *member); /* "" outside an object */

/* The value as it was written, and its length if `length` isn't NULL. Only the text of a whole
 * reply ends in a NUL. */
COLLIDE_API const char *collide_json(const collide_value *value, size_t *length);

#endif
