/* Runs the chosen parts of the benchmark, each in a fresh process, and prints Markdown. */
#include <dlfcn.h>
#include <ftw.h>
#include <getopt.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/bench/engine.h"
#include "tests/bench/server.h"

#define FIRST_RELEASE "2db7a8c"

typedef struct part {
    const char *name;
    void (*measure)(const options *run);
    bool duels; /* its rows continue the table of the part before, if that has duels too */
} part;

/* clang-format off */
static const part parts[] = {
    {"matches", bench_matches},
    {"worlds", bench_worlds},
    {"recording", bench_recording},
    {"clients", bench_clients},
    {"tcp", bench_tcp},
    {"round-trip", bench_round_trip},
    {"casts", bench_casts},
    {"slide", bench_slide},
    {"visible", bench_visible},
    {"ticks", bench_ticks},
    {"past", bench_past},
    {"pairs", bench_pairs, true},
    {"index", bench_index, true},
    {"polygon", bench_polygon, true},
    {"hull", bench_hull, true},
    {"memory", bench_memory},
    {"growth", bench_growth},
    {"tiled", bench_tiled},
    {"stalls", bench_stalls},
};
/* clang-format on */

static const part *find_part(const char *name) {
    for (size_t i = 0; i < COUNT(parts); i++) {
        if (strcmp(parts[i].name, name) == 0) {
            return &parts[i];
        }
    }
    for (size_t i = 0; i < COUNT(parts); i++) {
        emit(stderr, "%s%c", parts[i].name, i + 1 < COUNT(parts) ? ' ' : '\n');
    }
    die("\"%s\" is none of those parts", name);
}

static bool run_part(const part *chosen, const part *previous, const options *run) {
    if (chosen->duels && (previous == NULL || !previous->duels)) {
        print_duel_table();
    }
    pid_t child = fork_on_core(run->client_core);
    if (child == 0) {
        chosen->measure(run);
        exit(EXIT_SUCCESS);
    }
    bool passed = exits_cleanly(child, NULL);
    if (!passed) {
        printf("\n**The part `%s` failed.**\n", chosen->name);
    }
    return passed;
}

/* The first and the last of the allowed cores; taskset chooses others. */
static void choose_cores(options *run) {
    cpu_set_t allowed;
    must(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "sched_getaffinity");
    run->client_core = -1;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET((size_t)core, &allowed)) {
            run->client_core = run->client_core < 0 ? core : run->client_core;
            run->server_core = core;
        }
    }
}

static void print_conditions(const options *run, const char *build) {
    char line[256];
    const char *model = "An unknown processor";
    FILE *processors = fopen("/proc/cpuinfo", "r");
    must(processors != NULL, "/proc/cpuinfo");
    while (fgets(line, sizeof line, processors)) {
        const char *colon = strstr(line, ": ");
        if (colon && strstr(line, "model name") == line) {
            line[strcspn(line, "\n")] = '\0';
            model = colon + 2;
            break;
        }
    }
    must(fclose(processors) == 0, "fclose");
    double load = 0;
    must(getloadavg(&load, 1) == 1, "getloadavg");
    printf("%s, %ld cores (client on %d, server on %d), load %.1f at the start.\n", model,
           sysconf(_SC_NPROCESSORS_ONLN), run->client_core, run->server_core, load);
    printf("%s; seed %llu; medians of %d rounds%s.\n", build, (unsigned long long)run->seed,
           run->rounds, run->quick ? ", in quick mode" : "");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void allow_many_sockets(void) {
    struct rlimit limit;
    must(getrlimit(RLIMIT_NOFILE, &limit) == 0, "getrlimit");
    limit.rlim_cur = limit.rlim_max;
    must(setrlimit(RLIMIT_NOFILE, &limit) == 0, "setrlimit");
}

/* `folder` holds an earlier commit, as bench.mk builds it. */
static options load_base(const options *run, const char *folder) {
    options base = *run;
    base.daemon = text_of("%s/build/collided", folder);
    void *library = dlopen(text_of("%s/engine.so", folder), RTLD_NOW);
    if (library == NULL || (base.core = dlsym(library, "core_engine")) == NULL) {
        die("%s", dlerror());
    }
    printf("The base is commit %s.\n", basename(folder));
    return base;
}

int main(int argc, char **argv) {
    static const struct option known[] = {
        {"daemon", required_argument, NULL, 'd'}, {"build", required_argument, NULL, 'b'},
        {"base", required_argument, NULL, 'e'},   {"seed", required_argument, NULL, 's'},
        {"quick", no_argument, NULL, 'q'},        {0}};
    options run = {.daemon = "build/collided", .core = &core_engine, .seed = 1};
    const char *build = "An unnamed build", *base_folder = NULL;
    for (int flag; (flag = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (flag == '?') {
            die("usage: bench [--daemon PATH] [--base FOLDER] [--build TEXT] [--seed N] [--quick] "
                "[PART...]");
        }
        run.daemon = flag == 'd' ? optarg : run.daemon;
        build = flag == 'b' ? optarg : build;
        base_folder = flag == 'e' ? optarg : base_folder;
        run.seed = flag == 's' ? strtoull(optarg, NULL, 10) : run.seed;
        run.quick |= flag == 'q';
    }
    for (int i = optind; i < argc; i++) {
        find_part(argv[i]);
    }
    run.rounds = run.quick ? 3 : MAX_ROUNDS;
    char folder[] = "/tmp/collided-bench-XXXXXX";
    must((run.folder = mkdtemp(folder)) != NULL, "mkdtemp");
    must(setvbuf(stdout, NULL, _IOLBF, 0) == 0 && signal(SIGPIPE, SIG_IGN) != SIG_ERR, "set-up");
    allow_many_sockets();
    choose_cores(&run);
    print_conditions(&run, build);
    options base = base_folder ? load_base(&run, base_folder) : run;
    run.base = base_folder ? &base : NULL;
    run.base_is_first_release = base_folder && strstr(basename(base_folder), FIRST_RELEASE);

    bool passed = true;
    for (size_t i = 0; optind == argc && i < COUNT(parts); i++) {
        passed &= run_part(&parts[i], i > 0 ? &parts[i - 1] : NULL, &run);
    }
    for (int i = optind; i < argc; i++) {
        passed &= run_part(find_part(argv[i]), i > optind ? find_part(argv[i - 1]) : NULL, &run);
    }
    must(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0, folder);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
