#include <stdlib.h>
#include <strings.h>

#include "server/json/parse_fast.h"
#include "server/json/validate.h"
#include "server/rpc/dispatch.h"
#include "server/rpc/job.h"
#include "server/rpc/reply.h"

/* Only lines up to this long are parsed ahead, since the time slice may end before they are run. */
enum { SHORT_LINE = 256 };

void session_resume(session *client) {
    if (!client->syncing) {
        client->wake(client->owner, true);
    }
}

static void on_unblocked(lock_waiter *blocked) {
    session_resume((session *)((char *)blocked - offsetof(session, blocked)));
}

session *session_open(service *daemon, buffer *out, session_waker *wake, void *owner) {
    session *client = malloc(sizeof *client);
    if (client == NULL) {
        return NULL;
    }
    *client = (session){.daemon = daemon,
                        .out = out,
                        .wake = wake,
                        .owner = owner,
                        .blocked.wake = on_unblocked,
                        .access = daemon->host.config->token != NULL ? ACCESS_NONE : ACCESS_WRITE};
    daemon->counts.connections++;
    daemon->counts.open_connections++;
    return client;
}

static void stop_syncing(session *client) {
    LIST_REMOVE(client, sync_links);
    client->syncing = false;
}

void session_close(session *client) {
    if (client->cancel_wait != NULL) {
        client->cancel_wait(client);
    }
    if (client->syncing) {
        stop_syncing(client);
    }
    client->daemon->counts.open_connections--;
    buffer_free(&client->deferred_reply);
    free(client->world_name);
    free(client->paused_scan);
    waiters_remove(&client->blocked);
    if (client->job == NULL || !job_cancel(client)) {
        free(client);
    }
}

bool session_probe(session *client) {
    job *current = client->job;
    if (current == NULL || current->stage != JOB_RUNNING || current->has_header ||
        operation_writes(current->call.op)) {
        return false;
    }
    reply_begin_request(client->out, &current->call);
    current->has_header = true;
    return true;
}

bool session_is_unauthenticated(const session *client) {
    return client->access == ACCESS_NONE;
}

void session_finish_deferred(session *client, const char *members, const error_info *failure) {
    buffer *reply = &client->deferred_reply;
    if (failure != NULL) {
        reply_end_failed(client->daemon, reply, failure, NULL);
    } else {
        buffer_printf(reply, REPLY_OK "%s" REPLY_END, members);
    }
    if (reply->state == BUFFER_OK) {
        buffer_add(client->out, reply->bytes, reply->length);
    }
    bool complete = reply->state == BUFFER_OK && client->out->state == BUFFER_OK;
    buffer_free(reply);
    client->cancel_wait = NULL;
    if (!client->syncing || !complete) {
        client->wake(client->owner, complete);
    }
}

void session_wake_synced(void *daemon, uint64_t commit, bool ok) {
    /* Waking one session can close another or make it wait anew, so they are taken off first. */
    struct session_list due = LIST_HEAD_INITIALIZER(due);
    session *client = NULL;
    session *next = NULL;
    LIST_FOREACH_SAFE(client, &((service *)daemon)->syncing, sync_links, next) {
        if (client->awaited_commit <= commit) {
            LIST_REMOVE(client, sync_links);
            LIST_INSERT_HEAD(&due, client, sync_links);
        }
    }
    while ((client = LIST_FIRST(&due)) != NULL) {
        stop_syncing(client);
        if (client->cancel_wait == NULL || !ok) {
            client->wake(client->owner, ok);
        }
    }
}

static bool is_blank(request_line line) {
    return line.text[0] != '{' && strspn(line.text, " \t\r") >= line.length;
}

/* Guards against cross-protocol scripting: a web page can POST lines of its choosing to a local
 * port. */
static bool looks_like_http(request_line line) {
    static const char *const STARTS[] = {"Host:", "POST ", "GET /", "PUT /"};
    for (size_t i = 0; i < sizeof STARTS / sizeof *STARTS; i++) {
        size_t length = strlen(STARTS[i]);
        if (line.length >= length && strncasecmp(line.text, STARTS[i], length) == 0) {
            return true;
        }
    }
    return line.text[0] >= 'A' && line.text[0] <= 'Z' &&
           memmem(line.text, line.length, " HTTP/", strlen(" HTTP/")) != NULL;
}

/* Parses the leading short lines and prefetches the colliders that they name, so that the cache
 * misses overlap. Returns the number of lines in the batch. */
static size_t parse_ahead(session *client, const request_line *lines, size_t count,
                          const cJSON **trees) {
    const char *names[2 * SESSION_BATCH];
    size_t name_count = 0;
    const char *world_name = NULL;
    size_t parsed = 0;
    for (; parsed < count && parsed < SESSION_BATCH && lines[parsed].length <= SHORT_LINE;
         parsed++) {
        const cJSON *tree =
            json_parse_plain(lines[parsed].text, lines[parsed].length, &client->daemon->memory);
        trees[parsed] = tree;
        const cJSON *member = tree != NULL && tree->type == cJSON_Object ? tree->child : NULL;
        for (; member != NULL && name_count < sizeof names / sizeof *names; member = member->next) {
            if (member->type != cJSON_String) {
                continue;
            }
            const char *key = member->string;
            if (same_key(key, "world")) {
                world_name = member->valuestring;
            } else if (same_key(key, "name") || same_key(key, "a") || same_key(key, "b") ||
                       same_key(key, "target") || same_key(key, "shooter")) {
                names[name_count++] = member->valuestring;
            }
        }
    }
    const hosted_world *world =
        world_name != NULL ? registry_find(&client->daemon->host, world_name) : client->world;
    bool world_valid = world_name != NULL || client->removals == client->daemon->host.removals;
    if (name_count > 1 && world != NULL && world_valid && !world->lock.held) {
        cld_world_prefetch(world->live, (cld_names){names, name_count});
    }
    return parsed > 0 ? parsed : 1;
}

/* While a request waits for the disk, earlier replies are held too. A peer that has sent its
 * changes and closed would answer them with a reset, and so lose the rest. */
static session_next follow_dispatch(const session *client, dispatch_result result,
                                    session_turn *turn) {
    session_next waiting = client->writes_journal ? SESSION_HELD : SESSION_PENDING;
    if (result == DISPATCH_SUSPENDED || result == DISPATCH_YIELDED) {
        return result == DISPATCH_YIELDED ? SESSION_YIELD : waiting;
    }
    turn->lines_run++;
    return result == DISPATCH_BROKEN     ? SESSION_CLOSE
           : client->cancel_wait != NULL ? waiting
                                         : SESSION_READY;
}

static dispatch_result run_line(session *client, request_line line, const cJSON *tree,
                                bool pipelined, session_turn *turn) {
    if (tree == NULL && is_blank(line)) {
        turn->steps--;
        return DISPATCH_DONE;
    }
    if (tree == NULL && looks_like_http(line)) {
        return DISPATCH_BROKEN;
    }
    return dispatch_line(client, line, tree, pipelined, turn);
}

static session_next run_batch(session *client, const request_line *lines, size_t count,
                              session_turn *turn) {
    const cJSON *trees[SESSION_BATCH] = {NULL};
    size_t batch = count > 1 ? parse_ahead(client, lines, count, trees) : 1;
    session_next next = SESSION_READY;
    do {
        size_t i = turn->lines_run;
        next = follow_dispatch(client, run_line(client, lines[i], trees[i], count > 1, turn), turn);
    } while (turn->lines_run < batch && next == SESSION_READY && turn->steps > 0 &&
             client->out->length <= turn->max_output);
    arena_reset(&client->daemon->memory);
    return next;
}

session_next session_run(session *client, const request_line *lines, size_t count,
                         session_turn *turn) {
    turn->lines_run = client->closing ? 1 : 0;
    if (client->closing || client->blocked.list != NULL) {
        return client->closing ? SESSION_CLOSE : SESSION_PENDING;
    }
    session_next next = client->job != NULL
                            ? follow_dispatch(client, dispatch_job(client, turn), turn)
                            : run_batch(client, lines, count, turn);
    if (next == SESSION_CLOSE && session_end_turn(client)) {
        client->closing = true;
        return SESSION_HELD;
    }
    return next;
}

bool session_is_unsynced(const session *client) {
    return client->unsynced;
}

bool session_end_turn(session *client) {
    /* A change that a worker writes shares the sync of those before it. */
    if (!client->unsynced || (client->writes_journal && client->job != NULL)) {
        return false;
    }
    client->unsynced = false;
    client->awaited_commit = store_sync(client->daemon->host.state);
    client->syncing = true;
    LIST_INSERT_HEAD(&client->daemon->syncing, client, sync_links);
    return true;
}
