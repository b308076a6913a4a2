/* What every part of the benchmark shares: options, clocks, and rows of results. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <collide/base.h>
#include <stdio.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIB (1024.0 * 1024.0)

typedef struct options {
    const char *daemon;
    const struct engine *core;
    /* The same run with an earlier commit's daemon and core, or NULL. */
    const struct options *base;
    bool base_is_first_release; /* which the goals in speed over the base refer to */
    const char *folder;         /* for files; removed at the end */
    const char *storage; /* the daemon's --state and --record, or NULL; matches are then recorded */
    uint64_t seed;
    bool quick;
    int rounds;
    int client_core, server_core;
} options;

/* The parts. Each prints its tables, or rows of the table of duels. */
void bench_tcp(const options *run);
void bench_round_trip(const options *run);
void bench_matches(const options *run);
void bench_recording(const options *run);
void bench_clients(const options *run);
void bench_pairs(const options *run);
void bench_index(const options *run);
void bench_casts(const options *run);
void bench_slide(const options *run);
void bench_visible(const options *run);
void bench_ticks(const options *run);
void bench_polygon(const options *run);
void bench_hull(const options *run);
void bench_memory(const options *run);
void bench_growth(const options *run);
void bench_past(const options *run);
void bench_worlds(const options *run);
void bench_tiled(const options *run);
void bench_stalls(const options *run);

/* A part runs in a process of its own, which any fault ends. */
void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void must(bool succeeded, const char *what); /* reports errno */
void must_work(cld_status status);
void *allocate(size_t count, size_t size); /* zeroed */

/* Writes to a file or to a growing string, or dies. */
void emit(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

double wall_seconds(void);
double cpu_seconds(pid_t process); /* 0 for this one */
double resident_bytes(pid_t process);

enum { MAX_ROUNDS = 7 };

/* One contender's cost in each round. */
typedef struct series {
    const char *name;
    double seconds[MAX_ROUNDS];
    int count;
} series;

void series_add(series *costs, double seconds);
double series_median(const series *costs);
/* The median over the rounds of `above` divided by `below`. */
double series_ratio(const series *above, const series *below);
/* Sorts the values. */
double percentile(double *values, size_t count, double fraction);

typedef struct cell {
    char text[64];
} cell;

cell time_cell(double seconds);
cell count_cell(size_t count); /* 10k, 1M */
const char *goal_mark(bool met);

/* `columns` are separated by " | ". */
void print_table(const char *title, const char *columns);

/* How many times the baseline's speed, in bold if clearly slower. Empty if `base` has no rounds. */
cell speedup_cell(const series *ours, const series *base);
/* The same, with a `goal` over the first release, or 0. */
cell base_cell(const options *run, const series *ours, const series *base, double goal);

/* The contenders of one row. Those with no rounds are left out. */
enum { OURS, BASE, FIRST_PEER, CONTENDERS = FIRST_PEER + 2 };

void print_duel_table(void);
/* `goal` is a ratio to the fastest peer, or 0. */
void print_duel(const char *label, const series costs[CONTENDERS], double goal);

#endif
