/* What outlives a connection: the token and the world.
 *
 * The world is written into every request that names none, rather than set once with `use`. So it
 * may be created later, and if it is gone after a reconnect, no request lands in "default".
 */
#ifndef CLIENT_LIB_SESSION_H
#define CLIENT_LIB_SESSION_H

#include "client/lib/format.h"

/* Each of these is the tree of a request that holds the value, or NULL. */
typedef struct collide__session {
    collide_value *auth;
    collide_value *use;
    const collide_value *unanswered_use; /* the newest `use` on its way; its slot owns it */
} collide__session;

bool collide__session_start(collide__session *session, const char *token, const char *world);
void collide__session_release(collide__session *session);

/* Writes the line that opens a connection, if one is needed. It names the world, since a proxy
 * picks the daemon by the first line. */
void collide__session_handshake(const collide__session *session, const collide_value *first_request,
                                collide__json_builder *out);

/* Writes the request's line, and returns whether the session needs to see the request again with
 * its reply. When memory runs out, `out` is marked as failed and nothing else changes. */
bool collide__session_write(collide__session *session, const collide_value *request,
                            collide__buffer *out);

/* After a successful `use` or `auth`, takes ownership of `*request`, to keep its world or token. */
void collide__session_on_reply(collide__session *session, collide_value **request,
                               const collide_value *reply);

#endif
