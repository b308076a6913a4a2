#include "client/lib/session.h"

#include "client/lib/value.h"

#include <limits.h>
#include <string.h>

#define WORLD_KEY "\"world\":"
#define TOKEN_PADDING " \t\r\n"
enum { LONGEST_FIRST_LINE = 1024 }; /* a proxy looks at only a few kilobytes */

static bool store_setting(collide_value **tree, const char *key, const char *text, int length) {
    if (text == NULL) {
        return true;
    }
    collide__json_builder builder = {0};
    collide__format(&builder, "{%s:%.*s}", key, length, text);
    *tree =
        builder.text.failed ? NULL : collide__parse(builder.text.data, builder.text.length, NULL);
    collide__release(&builder.text);
    return collide_get(*tree, key) != NULL;
}

bool collide__session_start(collide__session *session, const char *token, const char *world) {
    /* The daemon trims its token file, so the text of that file is a token too. */
    int length = 0;
    if (token != NULL) {
        token += strspn(token, TOKEN_PADDING);
        length = (int)strnlen(token, INT_MAX);
        while (length > 0 && strchr(TOKEN_PADDING, token[length - 1]) != NULL) {
            length--;
        }
    }
    return store_setting(&session->auth, "token", token, length) &&
           store_setting(&session->use, "world", world, -1);
}

void collide__session_release(collide__session *session) {
    collide_free(session->auth);
    collide_free(session->use);
}

static const collide_value *string_in(const collide_value *request, const char *key) {
    const collide_value *value = collide_get(request, key);
    return collide_type_of(value) == COLLIDE_STRING ? value : NULL;
}

static const collide_value *current_world(const collide__session *session) {
    return string_in(session->unanswered_use != NULL ? session->unanswered_use : session->use,
                     "world");
}

static bool is_op(const collide_value *request, const char *op) {
    return strcmp(collide_string(collide_get(request, "op")), op) == 0;
}

static bool sets_world(const collide_value *request) {
    return is_op(request, "use") && string_in(request, "world") != NULL;
}

static bool sets_token(const collide_value *request) {
    return is_op(request, "auth") && string_in(request, "token") != NULL;
}

void collide__session_handshake(const collide__session *session, const collide_value *first_request,
                                collide__json_builder *out) {
    const collide_value *own = string_in(first_request, "world"), *world = current_world(session);
    if (world == NULL || sets_world(first_request)) {
        world = own;
    }
    /* A new token must be able to replace one that has stopped working. */
    if (session->auth != NULL && !sets_token(first_request)) {
        collide__format(out, "{'op':'auth','token':%s",
                        collide_string(collide_get(session->auth, "token")));
    } else if ((own != NULL && own != world) ||
               (world != NULL && first_request->json_length > LONGEST_FIRST_LINE)) {
        collide__format(out, "{'op':'ping'");
    } else {
        return;
    }
    if (world != NULL) {
        collide__format(out, ",'world':%s", world->string);
    }
    collide__format(out, "}\n");
}

/* Copies the request, with `world` in place of a null one, or else as its first member. */
static void add_with_world(collide__buffer *out, const collide_value *request,
                           const collide_value *null, const collide_value *world) {
    const char *cut = null != NULL ? null->json : request->json + 1;
    const char *rest = null != NULL ? cut + null->json_length : cut;
    collide__add(out, request->json, (size_t)(cut - request->json));
    collide__add_text(out, null == NULL ? WORLD_KEY : "");
    collide__add(out, world->json, world->json_length);
    collide__add_text(out, null == NULL && request->count > 0 ? "," : "");
    collide__add_text(out, rest);
}

bool collide__session_write(collide__session *session, const collide_value *request,
                            collide__buffer *out) {
    size_t start = out->length;
    const collide_value *world = current_world(session);
    const collide_value *own = world != NULL ? collide_get(request, "world") : NULL;
    /* These must name their world: one that forgot to would otherwise drop the client's own. */
    bool about_a_world = is_op(request, "world-drop") || is_op(request, "world-create");
    if (world != NULL && !about_a_world && (own == NULL || own->type == COLLIDE_NULL)) {
        add_with_world(out, request, own, world);
    } else {
        collide__add(out, request->json, request->json_length);
    }
    collide__add_byte(out, '\n');
    if (out->failed) {
        return false;
    }
    /* In valid JSON a line break is only ever space between tokens. */
    char *at = out->data + start, *last = out->data + out->length - 1;
    while ((at = memchr(at, '\n', (size_t)(last - at))) != NULL) {
        *at = ' ';
    }
    if (sets_world(request)) {
        session->unanswered_use = request;
        return true;
    }
    return sets_token(request);
}

void collide__session_on_reply(collide__session *session, collide_value **request,
                               const collide_value *reply) {
    if (*request == session->unanswered_use) {
        session->unanswered_use = NULL;
    }
    collide_value **kept = sets_world(*request)   ? &session->use
                           : sets_token(*request) ? &session->auth
                                                  : NULL;
    if (kept != NULL && collide_ok(reply)) {
        collide_free(*kept);
        *kept = *request;
        *request = NULL;
    }
}
