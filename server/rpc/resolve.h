/* Resolves the names in a request to worlds and bodies, with "did you mean" errors. */
#ifndef SERVER_RPC_RESOLVE_H
#define SERVER_RPC_RESOLVE_H

#include "server/rpc/request.h"

/* The served world of that name, or the session's own for NULL; its `ttl` is renewed. */
hosted_world *resolve_world(session *client, const char *name);
/* The same, without renewing its `ttl`. */
hosted_world *find_world(session *client, const char *name);

bool resolve_body(request *call, const cld_view *view, const char *name, cld_body *body);

/* A field that is a name, an inline shape, or a name with a pose. `name`, which may be NULL, is set
 * to the collider's, or to NULL for an inline shape. */
bool resolve_shape(request *call, field which, cld_body *body, const char **name);

/* A body that lasts as long as the request. */
bool resolve_temporary(request *call, const cld_shape_def *def, cld_pose pose, cld_body *body);

/* These set the error and return false. */
bool refuse_world(request *call, const char *name);
bool refuse_collider(request *call, const cld_view *view, const char *name);
bool refuse_out_of_history(request *call);

/* Sets the request's view to `at`, if it has that. */
bool request_rewind(request *call);

#endif
