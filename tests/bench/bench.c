#include "tests/bench/bench.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void must(bool succeeded, const char *what) {
    if (!succeeded) {
        die("%s: %s", what, strerror(errno));
    }
}

void must_work(cld_status status) {
    if (status != CLD_OK) {
        die("libcollide: %s", cld_status_text(status));
    }
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    must(block != NULL, "calloc");
    return block;
}

void emit(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    must(out != NULL && vfprintf(out, format, arguments) >= 0, "writing");
    va_end(arguments);
}

char *text_of(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    must(vasprintf(&text, format, arguments) >= 0, "vasprintf");
    va_end(arguments);
    return text;
}

static double seconds_on(clockid_t clock) {
    struct timespec time;
    must(clock_gettime(clock, &time) == 0, "clock_gettime");
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double cpu_seconds(pid_t process) {
    clockid_t clock;
    errno = clock_getcpuclockid(process, &clock);
    must(errno == 0, "clock_getcpuclockid");
    return seconds_on(clock);
}

double resident_bytes(pid_t process) {
    char *path = text_of("/proc/%d/statm", process ? process : getpid());
    FILE *file = fopen(path, "r");
    char line[256] = "";
    must(file && fgets(line, sizeof line, file) && fclose(file) == 0, path);
    free(path);
    return strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double percentile(double *values, size_t count, double fraction) {
    qsort(values, count, sizeof *values, compare_doubles);
    size_t rank = (size_t)(fraction * (double)count);
    return values[rank < count ? rank : count - 1];
}

void series_add(series *costs, double seconds) {
    costs->seconds[costs->count++] = seconds;
}

double series_median(const series *costs) {
    series copy = *costs;
    return percentile(copy.seconds, (size_t)copy.count, 0.5);
}

double series_ratio(const series *above, const series *below) {
    series ratios = {0};
    for (int i = 0; i < above->count; i++) {
        series_add(&ratios, above->seconds[i] / below->seconds[i]);
    }
    return series_median(&ratios);
}

cell time_cell(double seconds) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = seconds * 1e9;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT(units); unit++) {
        value /= 1000;
    }
    cell result;
    (void)snprintf(result.text, sizeof result.text, "%.3g %s", value, units[unit]);
    return result;
}

cell count_cell(size_t count) {
    bool millions = count >= 1000000;
    cell result;
    (void)snprintf(result.text, sizeof result.text, "%g%s", (double)count / (millions ? 1e6 : 1e3),
                   millions ? "M" : "k");
    return result;
}

const char *goal_mark(bool met) {
    return met ? "met" : "**missed**";
}

void print_table(const char *title, const char *columns) {
    printf("\n### %s\n\n| %s |\n|---|", title, columns);
    for (const char *bar = strchr(columns, '|'); bar; bar = strchr(bar + 1, '|')) {
        printf("---|");
    }
    printf("\n");
}

cell speedup_cell(const series *ours, const series *base) {
    cell result = {""};
    if (base->count > 0) {
        const double tie = 0.95;
        double ratio = series_ratio(base, ours);
        (void)snprintf(result.text, sizeof result.text, ratio < tie ? "**%.2fx**" : "%.2fx", ratio);
    }
    return result;
}

cell base_cell(const options *run, const series *ours, const series *base, double goal) {
    cell result = speedup_cell(ours, base);
    if (base->count > 0 && goal > 0 && run->base_is_first_release) {
        double ratio = series_ratio(base, ours);
        (void)snprintf(result.text, sizeof result.text, "%.2fx (goal %gx, %s)", ratio, goal,
                       goal_mark(ratio >= goal));
    }
    return result;
}

void print_duel_table(void) {
    print_table("Beside other libraries, in core",
                "case | collided | vs base | peers | vs fastest peer | goal");
}

void print_duel(const char *label, const series costs[CONTENDERS], double goal) {
    printf("| %s | %s | %s |", label, time_cell(series_median(&costs[OURS])).text,
           speedup_cell(&costs[OURS], &costs[BASE]).text);
    const series *fastest = &costs[FIRST_PEER];
    for (const series *peer = fastest; peer < costs + CONTENDERS && peer->count > 0; peer++) {
        printf("%s %s %s", peer == &costs[FIRST_PEER] ? "" : ",", peer->name,
               time_cell(series_median(peer)).text);
        fastest = series_median(peer) < series_median(fastest) ? peer : fastest;
    }
    printf(" | %s |", speedup_cell(&costs[OURS], fastest).text);
    if (goal > 0) {
        printf(" %gx, %s", goal, goal_mark(series_ratio(fastest, &costs[OURS]) >= goal));
    }
    printf(" |\n");
}
