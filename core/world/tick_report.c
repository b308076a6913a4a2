#include "core/world/tick_report.h"

#include "core/base/sort.h"
#include <string.h>

/* Includes cld__report_seal, so the budget bounds its memory too. */
enum { EVENT_STEPS = 12 };

void cld_tick_report_free(cld_tick_report *report) {
    cld__free(report->allocator, report->text, report->text_size);
    cld__free(report->allocator, report->events, report->event_capacity * sizeof(cld_event));
    cld__free(report->allocator, (void *)report->missing,
              report->missing_capacity * sizeof(char *));
    *report = (cld_tick_report){0};
}

cld_status cld__report_event(cld_tick_report *report, cld_event event, cld_work *work) {
    enum { BYTES_A_STEP = 8 };
    size_t bytes = strlen(event.sensor) + strlen(event.name);
    CLD_TRY(cld__spend(work, EVENT_STEPS + bytes / BYTES_A_STEP));
    cld_event *events = cld__reserve(report->allocator, report->events, &report->event_capacity,
                                     report->event_count + 1, sizeof event);
    if (events == NULL) {
        return CLD_NO_MEMORY;
    }
    report->events = events;
    events[report->event_count++] = event;
    return CLD_OK;
}

cld_status cld__report_missing(cld_tick_report *report, const char *name) {
    const char **missing =
        cld__reserve(report->allocator, (void *)report->missing, &report->missing_capacity,
                     report->missing_count + 1, sizeof name);
    if (missing == NULL) {
        return CLD_NO_MEMORY;
    }
    report->missing = missing;
    missing[report->missing_count++] = name;
    return CLD_OK;
}

cld_status cld__report_sort_missing(cld_tick_report *report, cld_work *work,
                                    const char **repeated) {
    size_t count = report->missing_count;
    *repeated = NULL;
    if (count < 2) {
        return CLD_OK;
    }
    cld__sort_item *ranks = cld__sort_item_create(count, work);
    if (ranks == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (cld__sort_item){cld__name_key(report->missing[i]), report->missing[i]};
    }
    cld_status status = cld__sort(ranks, count, cld__compare_names, work);
    report->missing_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(ranks[i - 1].item, ranks[i].item) == 0) {
            *repeated = ranks[i].item;
        } else {
            report->missing[report->missing_count++] = ranks[i].item;
        }
    }
    cld__sort_item_free(ranks, count, work);
    return status;
}

/* When a body is replaced by another of the same name, the exit comes before the enter. */
static int compare_events(const void *a, const void *b) {
    const cld_event *first = a, *second = b;
    int order = strcmp(first->sensor, second->sensor);
    order = order != 0 ? order : strcmp(first->name, second->name);
    return order != 0 ? order : (int)second->type - (int)first->type;
}

static cld_status sort_events(cld_tick_report *report, cld_work *work) {
    size_t count = report->event_count;
    cld__sort_item *ranks = cld__sort_item_create(count, work);
    cld_event *sorted = cld__allocate(report->allocator, count * sizeof *sorted);
    cld_status status = CLD_NO_MEMORY;
    if (ranks != NULL && sorted != NULL) {
        for (size_t i = 0; i < count; i++) {
            ranks[i] =
                (cld__sort_item){cld__name_key(report->events[i].sensor), &report->events[i]};
        }
        status = cld__sort(ranks, count, compare_events, work);
        for (size_t i = 0; i < count; i++) {
            sorted[i] = *(const cld_event *)ranks[i].item;
        }
        memcpy(report->events, sorted, count * sizeof *sorted);
    }
    cld__free(report->allocator, sorted, count * sizeof *sorted);
    cld__sort_item_free(ranks, count, work);
    return status;
}

/* Without `text`, only measures. */
static size_t copy_name(const char **name, char *text, size_t used) {
    size_t size = strlen(*name) + 1;
    if (text != NULL) {
        *name = memcpy(text + used, *name, size);
    }
    return used + size;
}

static size_t copy_names(cld_tick_report *report, char *text) {
    size_t used = 0;
    for (size_t i = 0; i < report->event_count; i++) {
        used = copy_name(&report->events[i].sensor, text, used);
        used = copy_name(&report->events[i].name, text, used);
    }
    for (size_t i = 0; i < report->missing_count; i++) {
        used = copy_name(&report->missing[i], text, used);
    }
    return used;
}

cld_status cld__report_seal(cld_tick_report *report, cld_work *work) {
    if (report->event_count > 1) {
        CLD_TRY(sort_events(report, work));
    }
    report->text_size = copy_names(report, NULL);
    if (report->text_size > 0) {
        report->text = cld__allocate(report->allocator, report->text_size);
        if (report->text == NULL) {
            return CLD_NO_MEMORY;
        }
        copy_names(report, report->text);
    }
    return CLD_OK;
}

/* The commonest in an evenly spaced sample of the events. */
static const char *busiest_sensor(const cld_tick_report *report) {
    enum { SAMPLES = 32 };
    const char *busiest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const char *sensor = report->events[i * report->event_count / SAMPLES].sensor;
        size_t count = 0;
        for (size_t j = i; j < SAMPLES; j++) {
            count += strcmp(report->events[j * report->event_count / SAMPLES].sensor, sensor) == 0;
        }
        busiest = count > most ? sensor : busiest;
        most = count > most ? count : most;
    }
    return busiest;
}

void cld__report_fail(const cld_tick *tick, cld_tick_report *report, cld_status status) {
    report->busiest_sensor = report->event_count > tick->pose_count ? busiest_sensor(report) : NULL;
    report->event_count = 0;
    report->missing_count *= status == CLD_NOT_FOUND || status == CLD_INVALID;
}
