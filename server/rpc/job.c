#include "server/rpc/job.h"

#include <stdlib.h>
#include <time.h>

#include "server/host/locks.h"
#include "server/host/recount.h"
#include "server/rpc/execute.h"
#include "server/rpc/match_requests.h"
#include "server/rpc/reply.h"

enum {
    STEPS_BETWEEN_CHECKS = 100000, /* for cancellation */
    /* A line's tree can be 40 times its size, so jobs hold few long lines at a time. One is
     * admitted if the lines in jobs, plus itself counted LINE_WEIGHT times, come to no more than
     * LINE_ALLOWANCE times --max-line. The weight keeps room for shorter ones. */
    LINE_WEIGHT = 2,
    LINE_ALLOWANCE = 3,
    MAX_UNCOUNTED_LINE = 4096,
    MAX_FREED_ON_LOOP = 1 << 20,
    /* What a connection's first job is expected to take. Later ones go by the last. */
    FIRST_EXPECTED_NS = 50000000,
};

static void free_buffers(task *work) {
    job *self = (job *)work;
    arena_free(&self->memory);
    buffer_free(&self->line);
    buffer_free(&self->header);
    buffer_free(&self->reply);
    buffer_free(&self->shot);
}

static void on_freed(task *work) {
    job *self = (job *)work;
    service *daemon = self->daemon;
    daemon->job_line_bytes -= self->line_length;
    waiters_unlock(&daemon->host.tasks.waiters, &daemon->job_lines);
    free(self);
}

void job_discard(session *client) {
    job *self = client->job;
    client->job = NULL;
    if (self->line_length == 0 && self->reply.capacity + self->shot.capacity <= MAX_FREED_ON_LOOP) {
        free_buffers(&self->work);
        free(self);
        return;
    }
    self->work = (task){.run = free_buffers, .done = on_freed, .lane = LANE_CHANGES};
    tasks_submit(&self->daemon->host.tasks, &self->work);
}

bool job_cancel(session *client) {
    if (!job_is_on_worker(client->job)) {
        job_discard(client);
        return false;
    }
    client->job->cancelled = true;
    client->daemon->counts.cancelled_jobs++;
    return true;
}

static void hand_back(job *self, job_stage stage) {
    session *client = self->call.client;
    self->stage = stage;
    if (self->cancelled) {
        job_discard(client);
        free(client);
    } else {
        session_resume(client);
    }
}

static job *create(session *client) {
    job *self = calloc(1, sizeof *self);
    if (self != NULL) {
        self->daemon = client->daemon;
        self->started_ns = uv_hrtime();
    }
    return self;
}

static uint64_t thread_cpu_ns(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now); /* Linux always has this clock */
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void parse(task *work) {
    job *self = (job *)work;
    uint64_t start = thread_cpu_ns();
    self->ok = !self->cancelled && request_parse(&self->call, self->call.line, NULL);
    reply_begin(&self->header, self->call.id);
    self->call.header = self->header.state == BUFFER_OK ? &self->header : NULL;
    buffer_free(&self->line);
    self->call.line = (request_line){0};
    self->cpu_ns += thread_cpu_ns() - start;
}

static void on_parsed(task *work) {
    hand_back((job *)work, JOB_PARSED);
}

const loop_lock *job_blocker(service *daemon, size_t line_length) {
    if (line_length <= MAX_UNCOUNTED_LINE || daemon->job_line_bytes == 0 ||
        (daemon->job_line_bytes + LINE_WEIGHT * line_length) / LINE_ALLOWANCE <=
            daemon->host.config->max_line) {
        return NULL;
    }
    daemon->job_lines.held = true;
    return &daemon->job_lines;
}

static void count_line(job *self, size_t length) {
    self->line_length = length > MAX_UNCOUNTED_LINE ? length : 0;
    self->daemon->job_line_bytes += self->line_length;
}

bool job_parse(session *client, request_line line, line_taker *take) {
    service *daemon = client->daemon;
    job *self = create(client);
    if (self == NULL) {
        return false;
    }
    if (take == NULL || !take(client->owner, &line, &self->line)) {
        buffer_add(&self->line, line.text, line.length);
        line.text = buffer_text(&self->line);
    }
    if (line.text == NULL) {
        free(self);
        return false;
    }
    count_line(self, line.length);
    request_init(&self->call, client, &self->memory);
    self->call.line = line;
    self->work = (task){.run = parse, .done = on_parsed, .lane = LANE_CHANGES};
    self->stage = JOB_PARSING;
    client->job = self;
    tasks_submit(&daemon->host.tasks, &self->work);
    return true;
}

static void refill(cld_work *work) {
    job *self = (job *)((char *)work - offsetof(job, call.work));
    if (!self->cancelled) {
        int64_t wanted = STEPS_BETWEEN_CHECKS - work->steps;
        int64_t given = wanted < self->steps_left ? wanted : self->steps_left;
        self->steps_left -= given;
        work->steps += given;
    }
}

static bool execute(job *self) {
    request *call = &self->call;
    buffer_rewind(&self->reply, 0);
    self->steps_left = self->daemon->host.config->max_work;
    call->provisional = false;
    call->work = (cld_work){.refill = refill};
    return self->cancelled ? succeeded(CLD_TOO_COSTLY, &call->err)
                           : request_execute(call, MAX_REPLY);
}

static void run(task *work) {
    job *self = (job *)work;
    uint64_t start = thread_cpu_ns();
    self->ok = execute(self) || (request_may_be_overcharged(&self->call) &&
                                 world_recount(self->call.world) && execute(self));
    if (self->ok) {
        buffer_add_text(&self->reply, REPLY_END);
    }
    if (self->ok && self->keeps_shot && self->reply.state == BUFFER_OK) {
        request_encode_shot(&self->call, (byte_span){self->reply.bytes, self->reply.length},
                            &self->shot);
    }
    self->cpu_ns += thread_cpu_ns() - start;
}

static void charge_world(const job *self) {
    hosted_world *world = world_original(self->call.world);
    if (world != NULL) {
        world->usage.cpu_ns += self->cpu_ns;
    }
}

static void on_ran(task *work) {
    job *self = (job *)work;
    request *call = &self->call;
    registry *host = &self->daemon->host;
    bool again = !self->ok && request_awaits_freeing(call);
    if (!self->ok && !again && !self->cancelled) {
        request_write_failure(call, 0);
    }
    call->client->last_job_ns = self->cpu_ns;
    self->daemon->counts.open_jobs--;
    charge_world(self);
    if (self->ok && call->op->is_shot && self->reply.state == BUFFER_OK) {
        request_note_shot(call, &self->shot);
    }
    if (operation_writes(call->op)) {
        world_unlock(call->world);
    } else {
        world_snapshot_free(call->world);
    }
    if (call->journaled) {
        journal_unlock(host);
    }
    if (again && !self->cancelled) {
        waiters_add(&host->tasks.waiters, &call->client->blocked, &host->freer.busy);
    }
    self->ok |= again;
    self->cpu_ns = 0;
    hand_back(self, again ? JOB_PARSED : JOB_FINISHED);
}

/* Gives the request a world that a worker may use. */
static bool detach_world(request *call) {
    if (operation_writes(call->op)) {
        return world_lock(call->world);
    }
    hosted_world *snapshot = world_snapshot(call->world, call->view.world);
    if (snapshot != NULL) {
        call->world = snapshot;
        call->view.world = snapshot->live;
    }
    return snapshot != NULL;
}

static void adopt(job *self, request *call) {
    count_line(self, call->line.length);
    self->memory = *call->values.memory;
    *call->values.memory = (arena){0};
    self->call = *call;
    self->call.line = (request_line){0};
    self->call.values.memory = &self->memory;
    self->call.values.err = &self->call.err;
    call->client->job = self;
}

bool job_run(request *call) {
    session *client = call->client;
    registry *host = registry_of(call);
    task_lane lane = operation_writes(call->op) ? LANE_CHANGES : LANE_QUERIES;
    if (host->tasks.lanes[lane].unfinished >= host->config->max_jobs) {
        return FAIL(
            &call->err, ERROR_BUSY,
            "%zu costly requests are under way; try again, ask for less, or raise --max-jobs",
            host->tasks.lanes[lane].unfinished);
    }
    job *fresh = client->job == NULL ? create(client) : NULL;
    if ((client->job == NULL && fresh == NULL) || !detach_world(call)) {
        free(fresh);
        return FAIL_MEMORY(&call->err);
    }
    if (fresh != NULL) {
        adopt(fresh, call);
    }
    if (call->journaled) {
        journal_lock(host);
    }
    job *self = client->job;
    self->call.out = &self->reply;
    self->keeps_shot = call->op->is_shot && request_keeps_shot(call);
    self->work =
        (task){.run = run,
               .done = on_ran,
               .lane = lane,
               .expected_ns = client->last_job_ns > 0 ? client->last_job_ns : FIRST_EXPECTED_NS};
    self->stage = JOB_RUNNING;
    client->daemon->counts.jobs++;
    client->daemon->counts.open_jobs++;
    tasks_submit(&host->tasks, &self->work);
    return true;
}
