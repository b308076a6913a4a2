/* Counters and log-linear latency histograms, for `stats`. */
#ifndef SERVER_RPC_STATS_H
#define SERVER_RPC_STATS_H

#include <collide/shot.h>

#include "server/base/error.h"

/* Eight buckets for each doubling, so a percentile is at most an eighth too high. */
enum { BUCKET_BITS = 3, LATENCY_BUCKETS = 40 << BUCKET_BITS };

typedef struct latencies {
    uint64_t buckets[LATENCY_BUCKETS];
    uint64_t total, longest;
} latencies;

/* `weight` is how many requests the sample stands for. */
void latencies_add(latencies *times, uint64_t nanoseconds, uint64_t weight);
/* The time in nanoseconds that this fraction of requests did not exceed. */
uint64_t latencies_percentile(const latencies *times, double fraction);

typedef struct counters {
    uint64_t started; /* in milliseconds of loop time */
    uint64_t open_connections, connections, refused_connections;
    uint64_t errors[ERROR_CODE_COUNT];
    uint64_t open_jobs, jobs, cancelled_jobs;
    _Atomic uint64_t verdicts[CLD_BAD_TARGET + 1]; /* workers count these too */
} counters;

#endif
