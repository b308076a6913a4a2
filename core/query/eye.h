/* Where a collider shoots and looks from. */
#ifndef CORE_QUERY_EYE_H
#define CORE_QUERY_EYE_H

#include <collide/shape.h>

/* The centroid of the body's largest part or, if that part is concave, a point well inside from
 * which, if possible, all of it can be seen. An `override`, which may be NULL, is in the body's own
 * frame. The result is in world space. */
cld_status cld__eye(const cld_body *body, const cld_vec *override, cld_work *work, cld_vec *eye);

#endif
