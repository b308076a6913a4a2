/* `auth`, and its rate limit on wrong tokens.
 *
 * A wrong token is answered after a delay. That alone wouldn't slow a client that reconnects as
 * soon as the reply is late, so while wrong tokens keep coming, every `auth` is delayed equally.
 * Nobody is locked out.
 */
#include <stdlib.h>

#include "server/base/log.h"
#include "server/base/uv_util.h"
#include "server/ops/handlers.h"

enum {
    WRONG_TOKEN_MS = 250,
    THROTTLED_MS = 1000,
    /* A leaky bucket: each wrong token adds debt, which drains in real time. Every `auth` is
     * throttled while the debt is above the tolerated level.
     */
    DEBT_PER_GUESS_MS = 100,
    TOLERATED_DEBT_MS = 2000,
    MAX_DEBT_MS = 5000,
};

/* Constant-time comparison: the time depends only on the length of the guess. */
static bool same_token(const char *guess, const char *token) {
    if (token == NULL) {
        return false;
    }
    volatile unsigned difference = 0;
    for (;; guess++) {
        difference |= (unsigned char)(*guess ^ *token);
        if (*guess == '\0') {
            return difference == 0;
        }
        token += *token != '\0';
    }
}

static access_level access_for(const settings *config, const char *guess) {
    bool full = same_token(guess, config->token);
    bool read = same_token(guess, config->read_token);
    return full || config->token == NULL ? ACCESS_WRITE : read ? ACCESS_READ : ACCESS_NONE;
}

static uint64_t delay_for(service *daemon, access_level outcome) {
    uint64_t now = uv_now(daemon->host.loop);
    uint64_t debt = daemon->auth_debt_until > now ? daemon->auth_debt_until - now : 0;
    if (outcome == ACCESS_NONE && debt == 0) {
        log_warning("a client gave a wrong token");
    }
    if (outcome == ACCESS_NONE && debt < MAX_DEBT_MS) {
        daemon->auth_debt_until = now + debt + DEBT_PER_GUESS_MS;
    }
    return debt > TOLERATED_DEBT_MS ? THROTTLED_MS : outcome == ACCESS_NONE ? WRONG_TOKEN_MS : 0;
}

/* Returns the reply's members. */
static const char *grant(session *client, access_level access) {
    client->access = access;
    return access == ACCESS_WRITE ? ",\"access\":\"write\"" : ",\"access\":\"read\"";
}

static void cancel_timer(session *client) {
    handle_discard((uv_handle_t *)client->auth_timer);
}

static void answer(uv_timer_t *timer) {
    session *client = timer->data;
    cancel_timer(client);
    if (client->auth_outcome != ACCESS_NONE) {
        session_finish_deferred(client, grant(client, client->auth_outcome), NULL);
        return;
    }
    error_info err;
    error_format(&err, ERROR_UNAUTHORIZED, "wrong \"token\"; give the text of the token file");
    session_finish_deferred(client, NULL, &err);
}

static bool answer_later(session *client, uint64_t delay) {
    uv_timer_t *timer = malloc(sizeof *timer);
    if (timer == NULL || uv_timer_init(client->daemon->host.loop, timer) != 0) {
        free(timer);
        return false;
    }
    timer->data = client;
    client->auth_timer = timer;
    if (uv_timer_start(timer, answer, delay, 0) != 0) {
        cancel_timer(client);
        return false;
    }
    client->cancel_wait = cancel_timer;
    return true;
}

bool op_auth(request *call) {
    session *client = call->client;
    const settings *config = registry_of(call)->config;
    const char *guess = text_of(call, FIELD_TOKEN);
    if (guess == NULL && config->token != NULL) {
        return FAIL(&call->err, ERROR_BAD_REQUEST, "\"auth\" needs \"token\"");
    }
    client->auth_outcome = access_for(config, guess != NULL ? guess : "");
    uint64_t delay = delay_for(client->daemon, client->auth_outcome);
    if (delay > 0) {
        return answer_later(client, delay) || FAIL_MEMORY(&call->err);
    }
    buffer_add_text(call->out, grant(client, client->auth_outcome));
    return true;
}
