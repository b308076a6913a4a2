#include "tests/bench/league.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { WARM_UP = 130 }; /* ticks that fill the history */

/* A frame that is this many seconds late is given up. */
static const double HOPELESS = 0.25;

typedef struct match {
    int socket, tick;
    bool waiting;
    double due;
    char replies[65536];
    size_t length;
} match;

static void send_frame(league *all, match *game, double due) {
    static const char PING[] = "{\"op\":\"ping\"}\n";
    game->waiting = true;
    game->due = due;
    game->length = 0;
    all->waiting++;
    if (all->pinging) {
        send_all(game->socket, PING, strlen(PING));
        return;
    }
    frame *next = &all->frames[++game->tick % FRAMES];
    frame_set_tick(next, game->tick);
    send_all(game->socket, next->text, next->length);
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void read_replies(league *all, match *game) {
    game->length += receive_some(game->socket, game->replies + game->length,
                                 sizeof game->replies - 1 - game->length);
    game->replies[game->length] = '\0';
    if (occurrences(game->replies, "\n") < (all->pinging ? 1 : all->load->lines)) {
        return;
    }
    game->waiting = false;
    all->waiting--;
    if (all->latencies) {
        all->latencies[all->latency_count++] = wall_seconds() - game->due;
    }
    if (all->pinging || !all->checking) {
        return;
    }
    frame *sent = &all->frames[game->tick % FRAMES];
    int hits = occurrences(game->replies, all->load->hit);
    sent->hits = sent->hits < 0 ? hits : sent->hits;
    if (occurrences(game->replies, "\"ok\":true") != all->load->lines || hits != sent->hits) {
        die("a frame that had %d hits before was answered with\n%s", sent->hits, game->replies);
    }
}

static void poll_matches(league *all, int timeout_ms) {
    struct epoll_event ready[16];
    int count = epoll_wait(all->events, ready, COUNT(ready), timeout_ms);
    must(count > 0 || (count == 0 && timeout_ms == 0), "waiting for replies");
    for (int i = 0; i < count; i++) {
        read_replies(all, ready[i].data.ptr);
    }
}

static void drain(league *all) {
    while (all->waiting > 0) {
        poll_matches(all, 30000);
    }
}

static void connect_match(league *all, size_t index) {
    static const char USED[] = "{\"ok\":true}\n";
    match *game = &all->matches[index];
    game->socket = connect_to(&all->daemon);
    memset(game->replies, 0, sizeof USED);
    char *use = text_of("{\"op\":\"use\",\"world\":\"m%zu\"}\n", index);
    send_all(game->socket, use, strlen(use));
    must(read(game->socket, game->replies, sizeof game->replies - 1) > 0 &&
             strcmp(game->replies, USED) == 0,
         use);
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = game};
    must(epoll_ctl(all->events, EPOLL_CTL_ADD, game->socket, &interest) == 0, "epoll_ctl");
    free(use);
}

static void add_match(league *all) {
    char *name = text_of("m%zu", all->count);
    must_succeed(collide_call(
        all->daemon.control,
        all->recorded ? "{'op':'world-create','world':%s,'base':'default','record':true}"
                      : "{'op':'world-create','world':%s,'base':'default'}",
        name));
    int played = (int)(all->count * 7 % FRAMES);
    put_players(&all->daemon, name, all->load->player, all->frames[played].places);
    all->matches[all->count].tick = FIRST_TICK + played;
    connect_match(all, all->count++);
    free(name);
}

double play_unpaced(league *all, size_t first, size_t end, int ticks) {
    double cpu = cpu_seconds(all->daemon.pid);
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = first; i < end; i++) {
            send_frame(all, &all->matches[i], 0);
        }
        drain(all);
    }
    return (cpu_seconds(all->daemon.pid) - cpu) / (double)(end - first) / ticks;
}

static void grow_league(league *all, size_t count) {
    size_t first = all->count;
    if (count <= first) {
        return;
    }
    double before = resident_bytes(all->daemon.pid);
    while (all->count < count) {
        add_match(all);
    }
    all->checking = false;
    play_unpaced(all, first, count, WARM_UP);
    all->checking = true;
    all->bytes_each = (resident_bytes(all->daemon.pid) - before) / (double)(count - first);
}

league *open_league(const options *run, const workload *load, size_t count) {
    league *all = allocate(1, sizeof *all);
    all->load = load;
    all->daemon = load->start(run, all->frames);
    all->recorded = run->storage != NULL;
    all->matches = allocate(MOST_MATCHES, sizeof(match));
    all->events = epoll_create1(EPOLL_CLOEXEC);
    must(all->events >= 0, "epoll_create1");
    grow_league(all, count);
    return all;
}

void reconnect_league(league *all) {
    for (size_t i = 0; i < all->count; i++) {
        close(all->matches[i].socket);
        connect_match(all, i);
    }
}

void close_league(league *all) {
    for (int i = 0; i < FRAMES; i++) {
        free(all->frames[i].text);
    }
    for (size_t i = 0; i < all->count; i++) {
        close(all->matches[i].socket);
    }
    close(all->events);
    stop_server(&all->daemon);
    free(all->matches);
    free(all);
}

/* Frames are due at even intervals, match after match. One that cannot be sent in time, because
 * its match still waits or this process is late, is timed from when it was due all the same.
 * Returns how many were not given up. */
static size_t play_paced(league *all, size_t count, size_t frames) {
    double start = wall_seconds();
    size_t played = 0;
    for (size_t sent = 0; sent < frames;) {
        double due = start + (double)sent / (double)(RATE * count), late = wall_seconds() - due;
        match *game = &all->matches[sent % count];
        if (late > HOPELESS) {
            all->latencies[all->latency_count++] = late;
            sent++;
        } else if (late >= 0 && !game->waiting) {
            send_frame(all, game, due);
            sent++;
            played++;
        }
        poll_matches(all, 0);
    }
    drain(all);
    return played;
}

trial run_trial(league *all, size_t count, double seconds) {
    grow_league(all, count);
    size_t frames = (size_t)((double)count * RATE * seconds);
    all->latencies = allocate(frames, sizeof(double));
    all->latency_count = 0;
    double cpu = cpu_seconds(all->daemon.pid);
    size_t played = play_paced(all, count, frames);
    cpu = cpu_seconds(all->daemon.pid) - cpu;
    trial result = {(double)played, cpu / (double)played * (double)count * RATE,
                    percentile(all->latencies, frames, 0.5),
                    percentile(all->latencies, frames, 0.99)};
    free(all->latencies);
    all->latencies = NULL;
    return result;
}
