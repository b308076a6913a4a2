/* Writers for what replies have in common: the envelope, errors and hits. */
#ifndef SERVER_RPC_REPLY_H
#define SERVER_RPC_REPLY_H

#include "server/rpc/request.h"

/* Begins a reply, up to where "ok" goes. `id` may be NULL. */
void reply_begin(buffer *out, const cJSON *id);

/* The same for a request. An `id` can be megabytes long, and is then formatted by a worker. */
static inline void reply_begin_request(buffer *out, const request *call) {
    if (call->header != NULL) {
        buffer_add(out, call->header->bytes, call->header->length);
    } else {
        reply_begin(out, call->id);
    }
}

/* Reserved up front, so that a mutation that succeeds can always be acknowledged. */
enum { SHORT_REPLY = 512 };

#define REPLY_OK "\"ok\":true"
#define REPLY_END "}\n"

/* Ends a reply with an error, and counts it. With a `world`, adds its `oldest` and `newest` ticks.
 */
void reply_end_failed(service *daemon, buffer *out, const error_info *err,
                      const hosted_world *world);

/* The members that a hit has beside `name` and `part`. */
typedef enum hit_detail {
    HIT_NAME_ONLY = 0,
    HIT_IMPACT = 1,
    HIT_DISTANCE = 2,
    HIT_VISIBLE = 4,
    HIT_DATA = 8,
    HIT_NORMAL = 16,
} hit_detail;

/* If the request has "data":true, gives a hit whose part has no data its collider's, from `view`,
 * and returns HIT_DATA. Otherwise returns 0. */
unsigned reply_resolve_data(const request *call, const cld_view *view, cld_hit *hit);

void reply_write_hit(buffer *out, const cld_hit *hit, unsigned details);
/* The same without the closing brace, so that more members can follow. */
void reply_open_hit(buffer *out, const cld_hit *hit, unsigned details);

/* Adds "unknown_tags": those of `tags` that no collider has. It is advice, so it is cut short if
 * the work budget runs out. But a provisional run then fails, so call it before any effect. */
bool reply_put_unknown_tags(request *call, cld_names tags);

/* A tick's number, or null if there is none. */
static inline void reply_put_tick(buffer *out, const char *key, bool exists, double tick) {
    json_key(out, key);
    if (exists) {
        json_write_number(out, tick);
    } else {
        buffer_add_text(out, "null");
    }
}

/* By cld_reason. */
cld_names reply_reason_names(void);

static inline const char *reply_reason_name(cld_reason reason) {
    return reply_reason_names().items[reason];
}

#endif
