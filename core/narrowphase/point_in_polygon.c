/* Point in polygon, by the even-odd rule along a ray towards +x. */
#include "core/narrowphase/intersect.h"

/* The count is made before the pose. It holds after it too unless an edge is within `pad`. */
typedef struct crossing_count {
    cld_vec point;
    double pad;
    bool odd, unsure;
} crossing_count;

static inline void count_edge(crossing_count *count, cld_vec a, cld_vec b) {
    cld_vec from = vec_sub(a, count->point);
    cld_vec to = vec_sub(b, count->point);
    double cross = vec_cross(from, to);
    count->odd ^= ((from.y > 0) != (to.y > 0)) & ((cross > 0) == (to.y > 0));
    if (fabs(cross) <= count->pad * (vec_size(from) + vec_size(to))) {
        cld_bounds near = bounds_grow(bounds_between(from, to), count->pad);
        count->unsure |= bounds_overlap(near, bounds_at(ORIGIN));
    }
}

static void count_leaf(crossing_count *count, const cld__figure *figure, uint32_t leaf) {
    const cld__tree *tree = &figure->annex->tree;
    size_t end = tree_place(tree, 0, leaf + 1);
    for (size_t place = tree_place(tree, 0, leaf); place < end; place++) {
        size_t edge = tree_item(tree, place);
        count_edge(count, figure->points[edge], figure->points[figure_edge_end(figure, edge)]);
    }
}

/* In a single ring a node is a stretch of it. One that lies wholly to the right crosses the ray an
 * odd number of times just when its two ends are on opposite sides. */
static bool stretch_is_odd(const cld__figure *figure, cld__node node, double y) {
    const cld__tree *tree = &figure->annex->tree;
    size_t start = tree_place(tree, node.level, node.index);
    size_t end = tree_place(tree, node.level, node.index + 1);
    return (figure->points[start].y > y) != (figure->points[end < figure->count ? end : 0].y > y);
}

static cld_status count_indexed(crossing_count *count, const cld__figure *figure, cld_work *work) {
    const cld__tree *tree = &figure->annex->tree;
    bool one_ring = !figure_has_rings(figure);
    cld_bounds near = bounds_grow(bounds_at(count->point), count->pad);
    cld__node pending[TREE_MOST_PENDING];
    pending[0] = (cld__node){tree->levels, 0};
    for (size_t left = 1; left > 0;) {
        CLD_TRY(cld__spend(work, 4));
        cld__node node = pending[--left];
        if (node.level == 0) {
            count_leaf(count, figure, node.index);
            continue;
        }
        const cld_bounds *boxes = tree_children(tree, node);
        unsigned on_ray = 0;
        for (uint32_t i = 0; i < TREE_BRANCHES; i++) {
            on_ray |= (unsigned)((boxes[i].min.y <= near.max.y) & (boxes[i].max.y >= near.min.y) &
                                 (boxes[i].max.x >= near.min.x))
                      << i;
        }
        for (; on_ray != 0; on_ray &= on_ray - 1) {
            uint32_t i = (uint32_t)__builtin_ctz(on_ray);
            if (one_ring && boxes[i].min.x > near.max.x) {
                count->odd ^= stretch_is_odd(figure, tree_child(node, i), count->point.y);
            } else {
                pending[left++] = tree_child(node, i);
            }
        }
    }
    return CLD_OK;
}

cld_status cld__locate_roughly(const cld__figure *figure, cld_vec point, cld_work *work,
                               cld__verdict *verdict) {
    crossing_count count = {.point = figure_unpose(figure, point), .pad = 4 * figure->pad};
    if (figure->annex != NULL) {
        CLD_TRY(count_indexed(&count, figure, work));
    } else {
        CLD_TRY(cld__spend(work, 1 + figure->count / 4));
        cld_vec last = figure->points[figure->count - 1];
        for (size_t i = 0; i < figure->count; i++) {
            count_edge(&count, last, figure->points[i]);
            last = figure->points[i];
        }
    }
    *verdict = count.unsure ? VERDICT_UNSURE : (cld__verdict)count.odd;
    return CLD_OK;
}

typedef struct exact_count {
    cld__walk walk;
    bool odd;
} exact_count;

static cld_status count_exactly(cld__walk *walk, const cld__piece *edge) {
    ((exact_count *)walk)->odd ^=
        cld__passes_right_of(edge->points[0], edge->points[1], walk->box.min);
    return cld__spend(walk->work, cld__side_steps(edge->points[0], edge->points[1], walk->box.min));
}

cld_status cld__fill_holds(const cld__figure *figure, cld_vec point, cld_work *work, bool *holds) {
    cld__verdict verdict = VERDICT_NO;
    if (bounds_overlap(figure->bounds, bounds_at(point))) {
        CLD_TRY(cld__locate_roughly(figure, point, work, &verdict));
    }
    *holds = verdict == VERDICT_YES;
    if (verdict == VERDICT_UNSURE) {
        exact_count count = {.walk = {.box = bounds_at(point),
                                      .moving = true,
                                      .by = {2 * (figure->bounds.max.x - point.x), 0},
                                      .limit = 1,
                                      .work = work,
                                      .on_piece = count_exactly}};
        CLD_TRY(cld__walk_pieces(&count.walk, figure));
        *holds = count.odd;
    }
    return CLD_OK;
}
