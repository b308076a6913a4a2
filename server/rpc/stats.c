#include "server/rpc/stats.h"

enum { PER_DOUBLING = 1 << BUCKET_BITS };

static size_t bucket_of(uint64_t nanoseconds) {
    int shift = 63 - __builtin_clzll(nanoseconds | PER_DOUBLING) - BUCKET_BITS;
    size_t bucket = (size_t)shift * PER_DOUBLING + (size_t)(nanoseconds >> shift);
    return bucket < LATENCY_BUCKETS ? bucket : LATENCY_BUCKETS - 1;
}

static uint64_t upper_bound(size_t bucket) {
    size_t shift = bucket < PER_DOUBLING ? 0 : bucket / PER_DOUBLING - 1;
    return ((uint64_t)(bucket - shift * PER_DOUBLING + 1) << shift) - 1;
}

void latencies_add(latencies *times, uint64_t nanoseconds, uint64_t weight) {
    times->buckets[bucket_of(nanoseconds)] += weight;
    times->total += weight;
    times->longest = nanoseconds > times->longest ? nanoseconds : times->longest;
}

uint64_t latencies_percentile(const latencies *times, double fraction) {
    uint64_t seen = 0;
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        seen += times->buckets[bucket];
        if ((double)seen >= fraction * (double)times->total) {
            return upper_bound(bucket) < times->longest ? upper_bound(bucket) : times->longest;
        }
    }
    return times->longest;
}
