/* Tokens, and the brake on guessing them.
 *
 * A wrong token is answered late. That alone wouldn't slow someone who reconnects and takes silence
 * for a no, so while wrong tokens keep coming, right ones wait just as long. Nobody is locked out.
 */
#include <stdlib.h>

#include "server/base/log.h"
#include "server/base/uv_util.h"
#include "server/ops/handlers.h"

enum {
    WRONG_TOKEN_MS = 250,
    BRAKE_MS = 1000,
    /* Each wrong token is a debt that time pays off; the brake is on while more is owed than this.
     */
    DEBT_PER_GUESS_MS = 100,
    TOLERATED_DEBT_MS = 2000,
    MAX_DEBT_MS = 5000,
};

/* Takes as long as the guess is, whatever the token, and wherever they differ. */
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

static access_level judge(const settings *config, const char *guess) {
    bool full = same_token(guess, config->token);
    bool read = same_token(guess, config->read_token);
    return full || config->token == NULL ? ACCESS_WRITE : read ? ACCESS_READ : ACCESS_NONE;
}

static uint64_t delay_for(service *daemon, access_level outcome) {
    uint64_t now = uv_now(daemon->host.loop);
    uint64_t debt = daemon->guesses_paid_by > now ? daemon->guesses_paid_by - now : 0;
    if (outcome == ACCESS_NONE && debt == 0) {
        log_warning("a client gave a wrong token");
    }
    if (outcome == ACCESS_NONE && debt < MAX_DEBT_MS) {
        daemon->guesses_paid_by = now + debt + DEBT_PER_GUESS_MS;
    }
    return debt > TOLERATED_DEBT_MS ? BRAKE_MS : outcome == ACCESS_NONE ? WRONG_TOKEN_MS : 0;
}

/* Returns the reply's members. */
static const char *grant(session *client, access_level access) {
    client->access = access;
    return access == ACCESS_WRITE ? ",\"access\":\"write\"" : ",\"access\":\"read\"";
}

static void withdraw_timer(session *client) {
    handle_discard((uv_handle_t *)client->auth_timer);
}

static void answer(uv_timer_t *timer) {
    session *client = timer->data;
    withdraw_timer(client);
    if (client->auth_outcome != ACCESS_NONE) {
        session_reply_late(client, grant(client, client->auth_outcome), NULL);
        return;
    }
    error_info err;
    error_format(&err, ERROR_UNAUTHORIZED, "wrong \"token\"; give the text of the token file");
    session_reply_late(client, NULL, &err);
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
        withdraw_timer(client);
        return false;
    }
    client->withdraw = withdraw_timer;
    return true;
}

bool op_auth(request *call) {
    session *client = call->client;
    const settings *config = registry_of(call)->config;
    const char *guess = text_of(call, FIELD_TOKEN);
    if (guess == NULL && config->token != NULL) {
        return FAIL(&call->err, ERROR_BAD_REQUEST, "\"auth\" needs \"token\"");
    }
    client->auth_outcome = judge(config, guess != NULL ? guess : "");
    uint64_t delay = delay_for(client->daemon, client->auth_outcome);
    if (delay > 0) {
        return answer_later(client, delay) || FAIL_MEMORY(&call->err);
    }
    buffer_add_text(call->out, grant(client, client->auth_outcome));
    return true;
}
