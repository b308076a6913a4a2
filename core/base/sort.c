#include "core/base/sort.h"

#include <string.h>

/* Runs this short are sorted by insertion, and need no memory. */
enum { RUN = 24 };

static inline bool precedes(cld__sort_item a, cld__sort_item b, cld__tie_break *tie) {
    return a.key != b.key ? a.key < b.key : tie != NULL && tie(a.item, b.item) < 0;
}

static void sort_run(cld__sort_item *items, size_t count, cld__tie_break *tie) {
    for (size_t i = 1; i < count; i++) {
        cld__sort_item moving = items[i];
        size_t slot = i;
        for (; slot > 0 && precedes(moving, items[slot - 1], tie); slot--) {
            items[slot] = items[slot - 1];
        }
        items[slot] = moving;
    }
}

/* Merges the sorted runs either side of `middle`. */
static void merge(cld__sort_item *items, size_t middle, size_t count, cld__sort_item *spare,
                  cld__tie_break *tie) {
    if (!precedes(items[middle], items[middle - 1], tie)) {
        return;
    }
    memcpy(spare, items, middle * sizeof *items);
    size_t left = 0, right = middle;
    while (left < middle && right < count) {
        bool take_right = precedes(items[right], spare[left], tie);
        *(items + left + right - middle) = *(take_right ? &items[right] : &spare[left]);
        right += take_right;
        left += !take_right;
    }
    memcpy(items + left + right - middle, spare + left, (middle - left) * sizeof *items);
}

cld_status cld__sort(cld__sort_item *items, size_t count, cld__tie_break *tie, cld_work *work) {
    CLD_TRY(cld__spend(work, count * cld__halvings(count)));
    for (size_t start = 0; start < count; start += RUN) {
        sort_run(items + start, count - start < RUN ? count - start : RUN, tie);
    }
    if (count <= RUN) {
        return CLD_OK;
    }
    cld__sort_item *spare = cld__sort_item_create(count, work);
    if (spare == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t run = RUN; run < count; run *= 2) {
        for (size_t start = 0; start + run < count; start += 2 * run) {
            merge(items + start, run, count - start < 2 * run ? count - start : 2 * run, spare,
                  tie);
        }
    }
    cld__sort_item_free(spare, count, work);
    return CLD_OK;
}

uint64_t cld__name_key(const char *name) {
    uint64_t key = 0;
    for (int shift = 56; shift >= 0 && *name != '\0'; shift -= 8) {
        key |= (uint64_t)(unsigned char)*name++ << shift;
    }
    return key;
}

int cld__compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

cld__sort_item *cld__sort_item_create(size_t count, cld_work *work) {
    return count <= SIZE_MAX / sizeof(cld__sort_item)
               ? cld__allocate(cld__scratch(work), count * sizeof(cld__sort_item))
               : NULL;
}

void cld__sort_item_free(cld__sort_item *items, size_t count, cld_work *work) {
    cld__free(cld__scratch(work), items, count * sizeof *items);
}
