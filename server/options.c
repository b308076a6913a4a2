#include "server/options.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/base/text.h"
#include "server/machine.h"
#include "server/net/endpoint.h"

#define FAIL_USAGE(err, ...) FAIL(err, ERROR_BAD_REQUEST, __VA_ARGS__)
#define SIZE_SUFFIXES "KMG"

/* Room for a few replies of the largest size at once. */
enum { DEFAULT_MAX_BUFFERS = 256 << 20 };

/* Half the range, so that sums of limits can't overflow. */
static const uint64_t MAX_NUMBER = SIZE_MAX / 2;

/* Stores a value in the field that its option names. */
typedef bool value_reader(options *chosen, void *field, const char *value, error_info *err);

static bool read_switch(options *chosen, void *field, const char *value, error_info *err) {
    (void)chosen, (void)value, (void)err;
    *(bool *)field = true;
    return true;
}

static bool read_text(options *chosen, void *field, const char *value, error_info *err) {
    (void)chosen, (void)err;
    *(const char **)field = value;
    return true;
}

/* A list with room for one more item: the same one, or, at each power of two, a larger copy. */
static void *with_room(options *chosen, const void *items, size_t count, size_t size) {
    if ((count & (count - 1)) != 0) {
        return (void *)items;
    }
    void *larger = arena_array(&chosen->memory, 2 * count + 1, size);
    return larger != NULL && count > 0 ? memcpy(larger, items, count * size) : larger;
}

static bool read_item(options *chosen, void *field, const char *value, error_info *err) {
    cld_names *list = field;
    const char **items = with_room(chosen, list->items, list->count, sizeof *items);
    if (items == NULL) {
        return FAIL_MEMORY(err);
    }
    items[list->count++] = value;
    list->items = items;
    return true;
}

static bool read_address(options *chosen, void *field, const char *value, error_info *err) {
    address parsed;
    return address_parse(value, &parsed, err) && read_item(chosen, field, value, err);
}

static bool check_world_name(const char *name, error_info *err) {
    return text_is_name(name) || FAIL_USAGE(err, "the name of a world is " NAME_RULE);
}

static bool read_world_name(options *chosen, void *field, const char *value, error_info *err) {
    return check_world_name(value, err) && read_item(chosen, field, value, err);
}

static bool add_source(options *chosen, const char *world, const char *path, error_info *err) {
    settings *config = &chosen->config;
    world_source *sources =
        with_room(chosen, config->sources, config->source_count, sizeof *sources);
    if (sources == NULL) {
        return FAIL_MEMORY(err);
    }
    sources[config->source_count++] = (world_source){world, path};
    config->sources = sources;
    return true;
}

static bool read_world(options *chosen, void *field, const char *value, error_info *err) {
    (void)field;
    const char *equals = strchr(value, '=');
    if (equals == NULL || equals[1] == '\0') {
        return FAIL_USAGE(err, "write NAME=PATH, such as arena=levels/arena.tmj");
    }
    const char *name = arena_copy(&chosen->memory, value, (size_t)(equals - value));
    if (name == NULL) {
        return FAIL_MEMORY(err);
    }
    return check_world_name(name, err) && add_source(chosen, name, equals + 1, err);
}

static bool add_selector(options *chosen, level_selectors *list, level_selector selector,
                         error_info *err) {
    level_selector *items = with_room(chosen, list->items, list->count, sizeof *items);
    if (items == NULL) {
        return FAIL_MEMORY(err);
    }
    items[list->count++] = selector;
    list->items = items;
    return true;
}

static bool read_solid(options *chosen, void *field, const char *value, error_info *err) {
    return add_selector(chosen, field, (level_selector){ROLE_SOLID, value}, err);
}

static bool read_sensor(options *chosen, void *field, const char *value, error_info *err) {
    return add_selector(chosen, field, (level_selector){ROLE_SENSOR, value}, err);
}

static bool read_marker(options *chosen, void *field, const char *value, error_info *err) {
    return add_selector(chosen, field, (level_selector){ROLE_MARKER, value}, err);
}

static bool read_skip(options *chosen, void *field, const char *value, error_info *err) {
    return add_selector(chosen, field, (level_selector){ROLE_SKIP, value}, err);
}

static bool read_fsync(options *chosen, void *field, const char *value, error_info *err) {
    (void)chosen;
    bool always = strcmp(value, "always") == 0;
    *(bool *)field = always;
    return always || strcmp(value, "second") == 0 || FAIL_USAGE(err, "write second or always");
}

/* A whole number from 1 up. Each of K, M and G multiplies by `unit` once more than the last. */
static bool read_number(const char *value, uint64_t unit, uint64_t *number, error_info *err) {
    const char *suffix = value + strspn(value, "0123456789");
    const char *letter = strchr(SIZE_SUFFIXES, *suffix & ~('a' - 'A'));
    bool scaled = *suffix != '\0' && letter != NULL && *letter != '\0' && suffix[1] == '\0';
    *number = suffix == value ? 0 : strtoull(value, NULL, 10);
    if (*number == 0 || (*suffix != '\0' && !scaled)) {
        return FAIL_USAGE(err, "write a whole number above 0, which may end in K, M or G");
    }
    uint64_t factor = 1;
    for (const char *each = SIZE_SUFFIXES; scaled && *each != '\0'; each++) {
        factor *= unit;
        scaled = *each != *letter;
    }
    if (*number > MAX_NUMBER / factor) {
        return FAIL_USAGE(err, "the most is %" PRIu64, MAX_NUMBER);
    }
    *number *= factor;
    return true;
}

static bool read_bytes(options *chosen, void *field, const char *value, error_info *err) {
    (void)chosen;
    uint64_t number = 0;
    bool ok = read_number(value, 1024, &number, err);
    *(size_t *)field = (size_t)number;
    return ok;
}

static bool read_count(options *chosen, void *field, const char *value, error_info *err) {
    (void)chosen;
    uint64_t number = 0;
    bool ok = read_number(value, 1000, &number, err);
    *(size_t *)field = (size_t)number;
    return ok;
}

static bool read_steps(options *chosen, void *field, const char *value, error_info *err) {
    size_t steps = 0;
    bool ok = read_count(chosen, &steps, value, err);
    *(int64_t *)field = (int64_t)steps;
    return ok;
}

typedef struct option {
    const char *name;
    const char *value; /* what --help calls it; NULL for a switch */
    value_reader *read;
    size_t field;
    const char *help;
    const char *heading; /* of the group that it begins */
} option;

#define FIELD(name) offsetof(options, name)

static const option OPTIONS[] = {
    {"--world", "NAME=PATH", read_world, 0, "load PATH into world NAME *", "Levels"},
    {"--worlds", "DIR", read_item, FIELD(config.world_folders),
     "one world for each file in DIR, named by its stem *", NULL},
    {"--read-only", "WORLD", read_world_name, FIELD(config.read_only),
     "refuse clients' changes to this world *", NULL},
    {"--solid", "SELECTOR", read_solid, FIELD(config.selectors),
     "what it selects in a map is solid *", NULL},
    {"--sensor", "SELECTOR", read_sensor, FIELD(config.selectors), "... is a sensor *", NULL},
    {"--marker", "SELECTOR", read_marker, FIELD(config.selectors),
     "... is a marker, which blocks nothing *", NULL},
    {"--skip", "SELECTOR", read_skip, FIELD(config.selectors), "... is not loaded *", NULL},
    {"--edges", NULL, read_switch, FIELD(config.edges), "put walls around each map", NULL},
    {"--check", NULL, read_switch, FIELD(check), "load, report, and exit without listening", NULL},

    {"--listen", "ADDR", read_address, FIELD(config.listen),
     "HOST:PORT, [V6]:PORT or unix:PATH (" DEFAULT_ADDRESS ") *", "Access"},
    {"--token-file", "FILE", read_text, FIELD(token_file),
     "require \"auth\"; needed to listen beyond loopback", NULL},
    {"--read-token-file", "FILE", read_text, FIELD(read_token_file),
     "a second token, which can only query", NULL},

    {"--state", "DIR", read_text, FIELD(config.state),
     "keep clients' changes to durable worlds in DIR", "Durable state"},
    {"--fsync", "second|always", read_fsync, FIELD(config.fsync_always),
     "sync within a second, or before each reply (second)", NULL},

    {"--record", "DIR", read_text, FIELD(config.record),
     "record the matches that ask, and restore them", "Recording"},
    {"--record-max", "BYTES", read_bytes, FIELD(config.record_max),
     "delete the oldest finished recordings beyond this", NULL},
    {"--replay", "FILE", read_item, FIELD(config.replays),
     "serve a recording; with --check, judge it again *", NULL},

    {"--max-line", "BYTES", read_bytes, FIELD(config.max_line), "the longest request", "Limits"},
    {"--max-work", "STEPS", read_steps, FIELD(config.max_work),
     "work for one request, in steps of about 10 ns", NULL},
    {"--max-memory", "BYTES", read_bytes, FIELD(config.max_memory),
     "all worlds (half the machine's or the cgroup's)", NULL},
    {"--max-world-memory", "BYTES", read_bytes, FIELD(config.max_world_memory),
     "one world (no limit)", NULL},
    {"--max-worlds", "COUNT", read_count, FIELD(config.max_worlds), "worlds at once", NULL},
    {"--max-connections", "COUNT", read_count, FIELD(config.max_connections), "connections at once",
     NULL},
    {"--max-jobs", "COUNT", read_count, FIELD(config.max_jobs), "costly requests under way", NULL},
    {"--max-buffers", "BYTES", read_bytes, FIELD(max_buffers),
     "all unfinished requests and unread replies", NULL},

    {"--operations", NULL, read_switch, FIELD(operations), "print the operations as JSON, and exit",
     "Information"},
    {"--version", NULL, read_switch, FIELD(version), "print the version, and exit", NULL},
    {"--help", NULL, read_switch, FIELD(help), "print this, and exit", NULL},
};

enum { OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS };

static options default_options(void) {
    return (options){.config = settings_default(), .max_buffers = DEFAULT_MAX_BUFFERS};
}

static const option *find_option(const char *name, size_t length) {
    for (const option *each = OPTIONS; each < OPTIONS + OPTION_COUNT; each++) {
        if (strlen(each->name) == length && memcmp(each->name, name, length) == 0) {
            return each;
        }
    }
    return NULL;
}

/* Reads the option at `*at`, and moves on if the next argument is its value. */
static bool read_option(int argc, const char *const *argv, int *at, options *chosen,
                        error_info *err) {
    const char *argument = strcmp(argv[*at], "-h") == 0 ? "--help" : argv[*at];
    size_t length = strcspn(argument, "=");
    const option *found = find_option(argument, length);
    if (found == NULL) {
        return FAIL_USAGE(err, "unknown option %.*s", (int)length, argument);
    }
    const char *value = argument[length] == '=' ? argument + length + 1 : NULL;
    if (found->value == NULL && value != NULL) {
        return FAIL_USAGE(err, "%s takes no value", found->name);
    }
    if (found->value != NULL && value == NULL && *at + 1 < argc &&
        strncmp(argv[*at + 1], "--", 2) != 0) {
        value = argv[++*at];
    }
    if (found->value != NULL && (value == NULL || *value == '\0')) {
        return FAIL_USAGE(err, "%s needs a value: %s", found->name, found->value);
    }
    if (!found->read(chosen, (char *)chosen + found->field, value, err)) {
        error_prefix(err, "%s %s: ", found->name, value);
        return false;
    }
    return true;
}

bool options_parse(int argc, const char *const *argv, options *chosen, error_info *err) {
    *chosen = default_options();
    bool ok = true;
    bool only_paths = false;
    for (int at = 1; ok && at < argc; at++) {
        if (only_paths || argv[at][0] != '-') {
            ok = add_source(chosen, DEFAULT_WORLD, argv[at], err);
        } else if (strcmp(argv[at], "--") == 0) {
            only_paths = true;
        } else {
            ok = read_option(argc, argv, &at, chosen, err);
        }
    }
    if (ok && chosen->config.fsync_always && chosen->config.state == NULL) {
        return FAIL_USAGE(err, "--fsync always has nothing to sync; give --state DIR too");
    }
    if (ok && chosen->config.record_max != SIZE_MAX && chosen->config.record == NULL) {
        return FAIL_USAGE(err, "--record-max has nothing to limit; give --record DIR too");
    }
    const char *state = chosen->config.state, *recordings = chosen->config.record;
    if (ok && state != NULL && recordings != NULL && strcmp(state, recordings) == 0) {
        return FAIL_USAGE(err, "--record needs a folder of its own, such as %s/recordings", state);
    }
    if (chosen->config.max_memory == SIZE_MAX) {
        chosen->config.max_memory = machine_memory("") / 2;
    }
    return ok;
}

static void write_default(buffer *out, const option *each) {
    const options defaults = default_options();
    const void *field = (const char *)&defaults + each->field;
    uint64_t number = SIZE_MAX;
    if (each->read == read_steps) {
        number = (uint64_t)(*(const int64_t *)field);
    } else if (each->read == read_bytes || each->read == read_count) {
        number = *(const size_t *)field;
    }
    if (number == SIZE_MAX) {
        return;
    }
    uint64_t unit = each->read == read_bytes ? 1024 : 1000;
    char suffix[2] = "";
    for (const char *next = SIZE_SUFFIXES; *next != '\0' && number % unit == 0; next++) {
        number /= unit;
        suffix[0] = *next;
    }
    buffer_printf(out, " (%" PRIu64 "%s)", number, suffix);
}

void options_write_help(buffer *out) {
    enum { USAGE_WIDTH = 23 };
    buffer_add_text(
        out, "usage: collided [OPTION...] [PATH...]\n\n"
             "Answers 2D collision queries, one JSON object a line. Each PATH is a "
             "level\nfile, or a folder of them, to load into the world \"" DEFAULT_WORLD "\".\n"
             "FILE#LEVEL is one level of an LDtk project.\n"
             "A SELECTOR is a layer's name or pattern, class:PATTERN, or property:NAME[=VALUE].\n");
    for (const option *each = OPTIONS; each < OPTIONS + OPTION_COUNT; each++) {
        if (each->heading != NULL) {
            buffer_printf(out, "\n%s:\n", each->heading);
        }
        buffer_printf(out, "  %s %-*s %s", each->name, USAGE_WIDTH - (int)strlen(each->name),
                      each->value != NULL ? each->value : "", each->help);
        write_default(out, each);
        buffer_add_byte(out, '\n');
    }
    buffer_add_text(out, "\nDefaults are in brackets, and * marks what can be repeated. A number "
                         "may end in\nK, M or G: powers of 1024 for BYTES, and of 1000 otherwise. "
                         "See collided(8).\n");
}
