#include "core/shot/visibility_graph.h"

enum { MAX_OBSTACLES = 6, MAX_NODES = CLD__MAX_WAYPOINTS + 4 * MAX_OBSTACLES };

static_assert(MAX_NODES <= 32, "a set of nodes is a uint32_t");

/* How far a corner stands off its AABB, as a fraction of the max_offset. */
static const double STANDOFF = 1.0 / 256;

/* The first node is the goal, and the second the start. Sets of nodes are bit masks. */
typedef struct graph {
    const cld__blockers *blockers;
    double max_offset;
    cld_vec nodes[MAX_NODES];
    uint32_t tried[MAX_NODES]; /* from each node */
    uint32_t reached;
    size_t count;
    uint32_t obstacles[MAX_OBSTACLES];
    size_t obstacle_count;
} graph;

static void add_corners(graph *self, const cld__candidate *obstacle) {
    bool known = self->obstacle_count == MAX_OBSTACLES;
    for (size_t i = 0; i < self->obstacle_count; i++) {
        known |= self->obstacles[i] == obstacle->id;
    }
    if (known) {
        return;
    }
    self->obstacles[self->obstacle_count++] = obstacle->id;
    cld_body body = cld__slice_body(self->blockers->slice, obstacle);
    cld_vec corners[4];
    bounds_corners(bounds_grow(cld_body_bounds(&body), STANDOFF * self->max_offset), corners);
    for (size_t i = 0; i < 4; i++) {
        cld_vec on_line = nearest_on_segment(corners[i], self->nodes[0], self->nodes[1]);
        if (vec_length(vec_sub(corners[i], on_line)) <= self->max_offset) {
            self->nodes[self->count++] = vec_flush(corners[i]);
        }
    }
}

/* An edge from a node that is reached to one that is not, which has not been tried. */
static bool next_edge(const graph *self, size_t *from, size_t *to) {
    for (*to = 0; *to < self->count; ++*to) {
        for (*from = 1; *from < self->count && (self->reached >> *to & 1) == 0; ++*from) {
            if ((self->reached >> *from & 1) != 0 && (self->tried[*from] >> *to & 1) == 0) {
                return true;
            }
        }
    }
    return false;
}

typedef struct edge_search {
    const graph *graph;
    cld__blocker first;
} edge_search;

static cld_status keep_obstacle(void *user, const cld__candidate *found,
                                const cld__shot_impact *hit, double *max_t) {
    edge_search *job = user;
    const cld__blockers *blockers = job->graph->blockers;
    cld_body body = cld__slice_body(blockers->slice, found);
    bool holds_start = false;
    CLD_TRY(cld_point_in(&body, job->graph->nodes[1], 0, blockers->work, &holds_start));
    if (!holds_start) {
        cld__keep_first(&job->first, found, hit);
        *max_t = job->first.rank;
    }
    return CLD_OK;
}

cld_status cld__find_route(const cld__blockers *blockers, const cld_vec *waypoints, size_t count,
                           double max_offset, bool *found) {
    graph search = {
        blockers, max_offset, {waypoints[count - 1]}, .reached = 1U << 1, .count = count};
    memcpy(search.nodes + 1, waypoints, (count - 1) * sizeof *waypoints);
    size_t start = 0, end = 0;
    while ((search.reached & 1) == 0 && next_edge(&search, &start, &end)) {
        edge_search edge = {&search};
        cld__shot_path path = {search.nodes[start], search.nodes[end]};
        CLD_TRY(cld__each_blocker(blockers, &path, 1, keep_obstacle, &edge));
        search.tried[start] |= 1U << end;
        if (edge.first.hit.name == NULL) {
            search.reached |= 1U << end;
        } else {
            add_corners(&search, &edge.first.found);
        }
    }
    *found = (search.reached & 1) != 0;
    return CLD_OK;
}
