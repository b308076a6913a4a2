#include "core/world/name_cache.h"

#include "core/base/simd.h"
#include <string.h>

static uint32_t address_of(const char *name) {
    return (uint32_t)(uintptr_t)name;
}

void cld__hints_take(cld__hints *hints, const cld__state *state, const char *const *names,
                     size_t count) {
    cld__table_guess_many(&state->table, &state->places, names, count,
                          hints != NULL ? hints->ids : NULL);
    if (hints != NULL) {
        for (size_t i = 0; i < count; i++) {
            hints->addresses[i] = address_of(names[i]);
        }
        hints->count = (uint32_t)count;
    }
}

static uint32_t guess(const cld__hints *hints, const char *name) {
    _Static_assert(CLD__BATCH == 32, "a bit for each hint");
    uint32_t matches = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < CLD__BATCH; i += CLD__LANES) {
        matches |= cld__equal_lanes(&hints->addresses[i], address_of(name)) << i;
    }
    uint32_t index = matches != 0 ? (uint32_t)__builtin_ctz(matches) : CLD__BATCH;
    return index < hints->count ? hints->ids[index] : CLD__NO_ID;
}

const cld__place *cld__hints_find(const cld__hints *hints, const cld__state *state,
                                  const char *name, uint32_t *id) {
    *id = hints != NULL ? guess(hints, name) : CLD__NO_ID;
    if (*id < state->places.count) {
        const cld__place *place = cld__place_at(&state->places, *id);
        if (place->record != NULL && strcmp(cld__place_name(place), name) == 0) {
            return place;
        }
    }
    return cld__state_find(state, name, id);
}
