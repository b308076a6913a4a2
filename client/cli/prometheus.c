#include "client/cli/prometheus.h"

#include "client/cli/table.h"

#define PREFIX "collided_"
#define MICROSECONDS_A_SECOND 1e6
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct metric {
    const char *name, *type, *help;
    const char *key;   /* in the reply */
    const char *label; /* if that is an object with one sample a member */
    const char *inner; /* the key inside it, or inside each member */
} metric;

static const metric metrics[] = {
    {"uptime_seconds", "gauge", "Time since the start.", "uptime_seconds", NULL, NULL},
    {"connections_open", "gauge", "Connections now.", "connections", NULL, "open"},
    {"connections_total", "counter", "Connections accepted.", "connections", NULL, "total"},
    {"connections_refused_total", "counter", "Connections refused.", "connections", NULL,
     "refused"},
    {"worlds", "gauge", "Worlds now.", "worlds", NULL, NULL},
    {"colliders", "gauge", "Colliders in all worlds.", "colliders", NULL, NULL},
    {"memory_used_bytes", "gauge", "Memory counted against the limit.", "memory", NULL, "used"},
    {"memory_limit_bytes", "gauge", "The limit on memory.", "memory", NULL, "limit"},
    {"memory_resident_bytes", "gauge", "Resident size of the process.", "memory", NULL, "resident"},
    {"requests_total", "counter", "Requests by operation.", "operations", "op", "count"},
    {"errors_total", "counter", "Error replies by code.", "errors", "code", NULL},
    {"verdicts_total", "counter", "Validated shots by reason.", "verdicts", "reason", NULL},
    {"reloads_total", "counter", "Reloads by result.", "reloads", "result", NULL},
    {"storage_bytes", "gauge", "Size of the stored state.", "storage", NULL, "bytes"},
    {"storage_compactions_total", "counter", "Compactions.", "storage", NULL, "compactions"},
    {"storage_failing", "gauge", "1 while changes cannot be stored.", "storage", NULL, "failing"},
    {"recordings_active", "gauge", "Matches being recorded.", "recordings", NULL, "active"},
    {"recordings_stopped_total", "counter", "Recordings stopped by a failure.", "recordings", NULL,
     "stopped"},
    {"recordings_deleted_total", "counter", "Recordings deleted for room.", "recordings", NULL,
     "deleted"},
    {"recordings_bytes", "gauge", "Size of all recordings.", "recordings", NULL, "bytes"},
};

static const struct {
    const char *key, *quantile;
} quantiles[] = {{"p50_us", "0.5"}, {"p99_us", "0.99"}, {"p999_us", "0.999"}, {"max_us", "1"}};

/* NOLINTBEGIN(cert-err33-c): the caller checks the stream once, with ferror. */

static void write_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name, type);
}

/* Leaves the braces open, for more labels. */
static void write_labelled(FILE *out, const char *name, const char *label, const char *text) {
    fprintf(out, PREFIX "%s{%s=\"", name, label);
    for (; *text != '\0'; text++) {
        if (*text == '\\' || *text == '"' || *text == '\n') {
            fputc('\\', out);
        }
        fputc(*text == '\n' ? 'n' : *text, out);
    }
    fputc('"', out);
}

static void write_sample_value(FILE *out, const collide_value *value) {
    if (collide_type_of(value) == COLLIDE_NUMBER) {
        size_t length = 0;
        const char *number = collide_json(value, &length);
        fwrite(number, 1, length, out);
    } else if (collide_type_of(value) == COLLIDE_BOOLEAN) {
        fputc(collide_true(value) ? '1' : '0', out);
    } else {
        fprintf(out, "NaN");
    }
    fputc('\n', out);
}

static const collide_value *sample_in(const collide_value *value, const metric *m) {
    return m->inner != NULL ? collide_get(value, m->inner) : value;
}

static void write_metric(FILE *out, const collide_value *stats, const metric *m) {
    const collide_value *value = collide_get(stats, m->key);
    if (m->label == NULL && sample_in(value, m) != NULL) {
        write_heading(out, m->name, m->type, m->help);
        fprintf(out, PREFIX "%s ", m->name);
        write_sample_value(out, sample_in(value, m));
    } else if (m->label != NULL && collide_count(value) > 0) {
        write_heading(out, m->name, m->type, m->help);
        FOR_EACH (member, value) {
            write_labelled(out, m->name, m->label, collide_key(member));
            fprintf(out, "} ");
            write_sample_value(out, sample_in(member, m));
        }
    }
}

static void write_durations(FILE *out, const collide_value *operations) {
    const char *name = "request_duration_seconds";
    if (collide_count(operations) > 0) {
        write_heading(out, name, "summary", "Time to carry out a request, since the start.");
    }
    FOR_EACH (operation, operations) {
        bool was_timed = collide_number(collide_get(operation, "count")) > 0;
        for (size_t i = 0; was_timed && i < COUNT(quantiles); i++) {
            const collide_value *time = collide_get(operation, quantiles[i].key);
            if (collide_type_of(time) == COLLIDE_NUMBER) {
                write_labelled(out, name, "op", collide_key(operation));
                fprintf(out, ",quantile=\"%s\"} %.9g\n", quantiles[i].quantile,
                        collide_number(time) / MICROSECONDS_A_SECOND);
            }
        }
    }
}

void prometheus_write(FILE *out, const collide_value *stats) {
    write_heading(out, "build_info", "gauge", "The daemon's version.");
    write_labelled(out, "build_info", "version", text_of(stats, "version"));
    fputs("} 1\n", out);
    for (size_t i = 0; i < COUNT(metrics); i++) {
        write_metric(out, stats, &metrics[i]);
    }
    write_durations(out, collide_get(stats, "operations"));
}

/* NOLINTEND(cert-err33-c) */
