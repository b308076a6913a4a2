/* Chooses the direction to slide in. Each blocking surface proposes a move along itself, and the
 * best one that no other surface blocks is taken. */
#include "core/mover/mover.h"

static cld_vec project_along(cld_vec by, cld_vec tangent) {
    return vec_scale(tangent, component_along(by, tangent));
}

static cld_vec move_along(const cld__mover *mover, cld_vec by, cld_vec normal,
                          cld__footing footing) {
    cld_vec up = mover->up, right = vec_right(up), tangent = vec_right(normal);
    cld_vec sideways = project_along(by, right);
    double level = vec_dot(normal, up), rise = component_along(by, up);
    if (footing == FOOTING_GROUND) {
        return vec_scale(tangent, vec_dot(sideways, right) / level);
    }
    if (footing == FOOTING_LEDGE) {
        return sideways;
    }
    if (level > 0 && vec_dot(sideways, normal) < 0) {
        /* Pushing into a steep slope neither climbs it nor holds the mover up on it. */
        double climb = vec_dot(tangent, up);
        return vec_scale(tangent, rise > 0 ? rise / climb : rise * climb);
    }
    return project_along(by, tangent);
}

static cld__deflection propose(const cld__mover *mover, cld_vec by, cld__surface surface,
                               bool gravity) {
    cld_vec normal = surface_normal(surface);
    if (!gravity) {
        return (cld__deflection){true, project_along(by, vec_right(normal)), surface, FOOTING_NONE};
    }
    cld__footing footing = cld__footing_on(mover, surface);
    footing = footing == FOOTING_LEDGE && mover_rises(mover, by) ? FOOTING_NONE : footing;
    return (cld__deflection){true, move_along(mover, by, normal, footing), surface, footing};
}

/* Footing first, then the move nearest to the one asked for. */
static bool is_better(const cld__deflection *a, const cld__deflection *b, cld_vec by) {
    if (b->surface.obstacle == NULL ||
        (a->footing == FOOTING_NONE) != (b->footing == FOOTING_NONE)) {
        return b->surface.obstacle == NULL || a->footing != FOOTING_NONE;
    }
    cld_vec miss_a = vec_sub(a->by, by), miss_b = vec_sub(b->by, by);
    double lead = vec_dot(miss_b, miss_b) - vec_dot(miss_a, miss_a);
    return lead > 0 || (lead == 0 && vec_before(a->by, b->by));
}

static void try_surfaces(const cld__mover *mover, const cld__obstacle *obstacle, cld_vec by,
                         bool gravity, cld__deflection *best) {
    for (size_t i = 0; i < obstacle->normal_count; i++) {
        cld__deflection proposed = propose(mover, by, (cld__surface){obstacle, i}, gravity);
        if (is_better(&proposed, best, by) && cld__space_exposes(&mover->space, obstacle, i) &&
            cld__space_allows(&mover->space, proposed.by)) {
            *best = proposed;
        }
    }
}

cld__deflection cld__deflect(const cld__mover *mover, cld_vec by, bool gravity) {
    const cld__space *space = &mover->space;
    cld__deflection best = {0};
    bool round = false;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle_touches(obstacle) && !cld__obstacle_allows(obstacle, space->point, by)) {
            best.blocked = true;
            round = round || obstacle_is_round(obstacle);
            try_surfaces(mover, obstacle, by, gravity, &best);
        }
    }
    /* Where a gap just fits a round mover, the free space narrows to a cusp. The near corner's
     * tangent leads into the far wall, and the way on is along that wall. */
    bool cusp = round && best.surface.obstacle == NULL;
    for (const cld__obstacle *obstacle = space->obstacles; cusp && obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle_touches(obstacle) && cld__obstacle_allows(obstacle, space->point, by)) {
            try_surfaces(mover, obstacle, by, gravity, &best);
        }
    }
    best.by = best.blocked ? best.by : by;
    return best;
}
