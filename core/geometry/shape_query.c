#include "core/geometry/shape_query.h"

/* A walk's box and motion, in the frame of the boxes that they are compared with. */
typedef struct probe {
    cld_bounds box;
    cld_vec by;
} probe;

typedef struct branch {
    cld__node node;
    double key, rank;
} branch;

/* Narrows [*enter, *leave] to the shares of `by` that lie from `least` to `most`. */
static inline void clip_axis(double least, double most, double by, double *enter, double *leave) {
    if (by != 0) {
        *enter = greater(*enter, (by > 0 ? least : most) / by);
        *leave = lesser(*leave, (by > 0 ? most : least) / by);
    } else if (least > 0 || most < 0) {
        *leave = -1;
    }
}

/* The squared gap, or the share of the way, to the bounds. INFINITY when they are never met. */
static inline double key_of(const cld__walk *walk, const probe *from, cld_bounds bounds) {
    cld_vec least = vec_sub(bounds.min, from->box.max);
    cld_vec most = vec_sub(bounds.max, from->box.min);
    if (!walk->moving) {
        cld_vec gap = {greater(greater(least.x, -most.x), 0),
                       greater(greater(least.y, -most.y), 0)};
        return vec_dot(gap, gap);
    }
    double enter = 0;
    double leave = 1;
    clip_axis(least.x, most.x, from->by.x, &enter, &leave);
    clip_axis(least.y, most.y, from->by.y, &enter, &leave);
    return enter <= leave * (1 + POSE_ROUNDING) ? enter : INFINITY;
}

static inline bool is_wanted(const cld__walk *walk, double key) {
    double limit = walk->moving ? walk->limit : walk->limit * walk->limit;
    return key < INFINITY && key <= limit * (1 + POSE_ROUNDING);
}

static inline bool reaches(const cld__walk *walk, cld_bounds bounds) {
    return is_wanted(walk, key_of(walk, &(probe){walk->box, walk->by}, bounds));
}

static probe unpose_probe(const cld__walk *walk, const cld__figure *figure) {
    double size = bounds_magnitude(walk->box) + vec_size(walk->by);
    cld_bounds box = bounds_around(figure_unpose(figure, bounds_center(walk->box)),
                                   half_turned(bounds_half(walk->box), figure->whole.turn));
    return (probe){bounds_grow(box, 2 * (figure->pad + POSE_ROUNDING * size)),
                   vec_unturn(walk->by, figure->whole.turn)};
}

static cld_bounds pose_bounds(const cld__figure *figure, cld_bounds bounds) {
    cld_bounds posed = bounds_around(frame_apply(&figure->whole, bounds_center(bounds)),
                                     half_turned(bounds_half(bounds), figure->whole.turn));
    return bounds_grow(posed, figure->pad);
}

cld__piece cld__whole_piece(const cld__figure *figure, cld_vec room[FEW_POINTS]) {
    cld_vec cloud[FEW_POINTS];
    size_t count = figure->count;
    bool wraps = figure->form == FORM_CLOUD && count > 2;
    cld_vec *posed = wraps ? cloud : room;
    for (size_t i = 0; i < count; i++) {
        posed[i] = figure_vertex(figure, i);
    }
    count = wraps ? cld__small_hull(cloud, count, room) : count;
    cld_bounds bounds = bounds_cover(bounds_of(room, count), figure->radius);
    return (cld__piece){room, count, figure->radius, bounds, figure, 0};
}

static cld_status visit_edge(cld__walk *walk, const cld__figure *figure, size_t edge, cld_vec start,
                             cld_vec end) {
    CLD_TRY(cld__spend(walk->work, 1));
    cld_vec ends[2] = {start, end};
    cld__piece piece = {ends, 2, 0, bounds_between(start, end), figure, edge};
    return reaches(walk, piece.bounds) ? walk->on_piece(walk, &piece) : CLD_OK;
}

static cld_status visit_item(cld__walk *walk, const cld__figure *figure, size_t item) {
    if (!figure_is_composite(figure)) {
        return visit_edge(walk, figure, item, figure_vertex(figure, item),
                          figure_vertex(figure, figure_edge_end(figure, item)));
    }
    CLD_TRY(cld__spend(walk->work, 3));
    cld__figure member;
    cld_vec corners[4];
    if (figure->form == FORM_PARTS) {
        cld__figure_of_part(&member, figure, item);
    } else {
        cld__figure_of_block(&member, figure, item, corners);
    }
    if (walk->every_point && walk->rank(walk, member.bounds) == INFINITY) {
        return CLD_OK;
    }
    return cld__walk_figure(walk, &member);
}

static cld_status visit_leaf(cld__walk *walk, const cld__figure *figure, uint32_t leaf) {
    const cld__tree *tree = &figure->annex->tree;
    size_t end = tree_place(tree, 0, leaf + 1);
    for (size_t place = tree_place(tree, 0, leaf); place < end && !walk->done; place++) {
        CLD_TRY(visit_item(walk, figure, tree_item(tree, place)));
    }
    return CLD_OK;
}

/* Lists the children that are wanted, the best last. Returns how many. */
static size_t open_branch(cld__walk *walk, const cld__figure *figure, const probe *from,
                          cld__node node, branch *children) {
    const cld_bounds *boxes = tree_children(&figure->annex->tree, node);
    size_t count = 0;
    for (uint32_t i = 0; i < TREE_BRANCHES && boxes[i].min.x < INFINITY; i++) {
        double key = key_of(walk, from, boxes[i]);
        if (!is_wanted(walk, key)) {
            continue;
        }
        double rank = walk->rank != NULL ? walk->rank(walk, pose_bounds(figure, boxes[i])) : key;
        if (rank < INFINITY) {
            size_t at = count++;
            for (; at > 0 && children[at - 1].rank <= rank; at--) {
                children[at] = children[at - 1];
            }
            children[at] = (branch){tree_child(node, i), key, rank};
        }
    }
    return count;
}

static cld_status descend(cld__walk *walk, const cld__figure *figure) {
    CLD_TRY(cld__spend(walk->work, 4));
    probe from = unpose_probe(walk, figure);
    branch pending[TREE_MOST_PENDING];
    pending[0] = (branch){.node = {figure->annex->tree.levels, 0}};
    size_t count = 1;
    while (count > 0 && !walk->done) {
        branch next = pending[--count];
        if (!is_wanted(walk, next.key)) {
            continue;
        }
        if (next.node.level == 0) {
            CLD_TRY(visit_leaf(walk, figure, next.node.index));
        } else {
            CLD_TRY(cld__spend(walk->work, walk->rank != NULL ? 8 : 4));
            count += open_branch(walk, figure, &from, next.node, pending + count);
        }
    }
    return CLD_OK;
}

static cld_status visit_rim(cld__walk *walk, const cld__figure *figure) {
    for (size_t i = 0; i < figure_rim_count(figure) && !walk->done; i++) {
        cld_vec corner = cld__rim_corner(figure, i);
        CLD_TRY(visit_edge(walk, figure, i, corner, corner));
    }
    return CLD_OK;
}

cld_status cld__walk_pieces(cld__walk *walk, const cld__figure *figure) {
    if (figure->annex != NULL) {
        return descend(walk, figure);
    }
    if (figure_is_whole(figure)) {
        CLD_TRY(cld__spend(walk->work, 1 + figure->count / (figure->form == FORM_CLOUD ? 1 : 4)));
        cld_vec room[FEW_POINTS];
        cld__piece piece = cld__whole_piece(figure, room);
        return walk->on_piece(walk, &piece);
    }
    for (size_t edge = 0; edge < figure_edge_count(figure) && !walk->done; edge++) {
        CLD_TRY(visit_item(walk, figure, edge));
    }
    return CLD_OK;
}

/* This calls itself only as deep as shapes nest: compound, mask, block. */
cld_status cld__walk_figure(cld__walk *walk, const cld__figure *figure) {
    if (!reaches(walk, figure->bounds)) {
        return CLD_OK;
    }
    if (figure_is_composite(figure)) {
        return descend(walk, figure);
    }
    if (walk->every_point && figure->block != NULL) {
        return visit_rim(walk, figure);
    }
    if (walk->every_point && figure->hull_of != NULL) {
        cld__figure source = *figure;
        cld__figure_reshape(&source, figure->hull_of);
        return descend(walk, &source);
    }
    return walk->on_figure != NULL ? walk->on_figure(walk, figure) : cld__walk_pieces(walk, figure);
}
