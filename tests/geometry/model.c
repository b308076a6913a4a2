/* Turns a body into the oracle's edges, following the protocol's table of shapes. */
#include "tests/geometry/oracle.h"

#include <gmp.h>

typedef struct placing {
    const cld_body *part; /* or NULL */
    const cld_body *body;
} placing;

static cld_vec pose_by(const cld_body *body, cld_vec p) {
    if (body == NULL) {
        return p;
    }
    double c = body->turn.x;
    double s = body->turn.y;
    return (cld_vec){body->pose.x + (c * p.x - s * p.y), body->pose.y + (s * p.x + c * p.y)};
}

static cld_vec place(placing where, cld_vec point) {
    return pose_by(where.body, pose_by(where.part, point));
}

static void add_edges(model *result, placing where, const cld_vec *points, size_t count,
                      bool closed, double radius) {
    REQUIRE(result->edge_count + count <= MODEL_EDGES, "the model is too large");
    for (size_t i = 0; i < count; i++) {
        size_t next = i + 1 < count ? i + 1 : (closed ? 0 : i);
        result->edges[result->edge_count++] =
            (model_edge){place(where, points[i]), place(where, points[next]), radius};
    }
    result->round = result->round || radius > 0;
}

static void close_region(model *result, size_t first) {
    REQUIRE(result->region_count < MODEL_REGIONS, "the model is too large");
    result->regions[result->region_count++] = (model_region){first, result->edge_count};
}

static void add_ring(model *result, placing where, const cld_vec *points, size_t count) {
    add_edges(result, where, points, count, true, 0);
    close_region(result, result->edge_count - count);
}

static void add_rect(model *result, placing where, double x1, double y1, double x2, double y2) {
    add_ring(result, where, POINTS({x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}));
}

static void add_polygon(model *result, placing where, const cld_shape_def *def) {
    size_t first = result->edge_count;
    for (size_t ring = 0; result->edge_count - first < def->point_count; ring++) {
        add_edges(result, where, def->points + (result->edge_count - first),
                  def->ring_count > 0 ? def->ring_sizes[ring] : def->point_count, true, 0);
    }
    close_region(result, first);
}

static void add_hull(model *result, placing where, const cld_shape_def *def) {
    static cld_vec posed[MODEL_EDGES];
    static cld_vec vertices[MODEL_EDGES];
    for (size_t i = 0; i < def->point_count; i++) {
        posed[i] = place(where, def->points[i]);
    }
    add_ring(result, (placing){0}, vertices, oracle_hull(posed, def->point_count, vertices));
}

static void add_mask(model *result, placing where, const cld_shape_def *def) {
    for (size_t r = 0; r < def->grid.rows; r++) {
        for (size_t c = 0; c < def->grid.columns; c++) {
            size_t i = r * def->grid.columns + c;
            if ((def->grid.bits[i / 8] >> i % 8 & 1) != 0) {
                add_rect(result, where, (double)c * def->cell, (double)r * def->cell,
                         (double)(c + 1) * def->cell, (double)(r + 1) * def->cell);
            }
        }
    }
}

static void add_shape(model *result, placing where, const cld_shape *shape) {
    cld_shape_def def = cld_shape_describe(shape);
    switch (def.type) {
    case CLD_POINT:
    case CLD_CIRCLE:
        add_edges(result, where, POINTS({0, 0}), false, def.radius);
        break;
    case CLD_RECT:
        add_rect(result, where, 0, 0, def.width, def.height);
        break;
    case CLD_BOX:
        add_rect(result, where, -def.width / 2, -def.height / 2, def.width / 2, def.height / 2);
        break;
    case CLD_CAPSULE:
    case CLD_POLYLINE:
        add_edges(result, where, def.points, def.point_count, false, def.radius);
        break;
    case CLD_POLYGON:
        add_polygon(result, where, &def);
        break;
    case CLD_HULL:
        add_hull(result, where, &def);
        break;
    case CLD_MASK:
        add_mask(result, where, &def);
        break;
    case CLD_COMPOUND:
        for (size_t i = 0; i < def.part_count; i++) {
            cld_body part = cld_body_make(def.parts[i].shape, def.parts[i].pose, CLD_FIT_EXACT);
            add_shape(result, (placing){&part, where.body}, part.shape);
        }
        break;
    }
}

static void clear(model *result) {
    result->edge_count = result->region_count = 0;
    result->round = false;
}

/* The least double that is not below a + b. */
static double sum_above(double a, double b) {
    mpq_t exact;
    mpq_t other;
    mpq_inits(exact, other, NULL);
    mpq_set_d(exact, a);
    mpq_set_d(other, b);
    mpq_add(exact, exact, other);
    mpq_set_d(other, a + b);
    bool below = mpq_cmp(other, exact) < 0;
    mpq_clears(exact, other, NULL);
    return below ? nextafter(a + b, INFINITY) : a + b;
}

static void fit_rect(model *result) {
    cld_bounds all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const model_edge *edge = result->edges; edge < result->edges + result->edge_count;
         edge++) {
        all.min.x = fmin(all.min.x, -sum_above(-edge->a.x, edge->radius));
        all.min.y = fmin(all.min.y, -sum_above(-edge->a.y, edge->radius));
        all.max.x = fmax(all.max.x, sum_above(edge->a.x, edge->radius));
        all.max.y = fmax(all.max.y, sum_above(edge->a.y, edge->radius));
    }
    clear(result);
    add_rect(result, (placing){0}, all.min.x, all.min.y, all.max.x, all.max.y);
}

bool model_of(model *result, cld_body body) {
    static cld_vec vertices[MODEL_EDGES];
    clear(result);
    add_shape(result, (placing){NULL, &body}, body.shape);
    if (body.fit == CLD_FIT_RECT) {
        fit_rect(result);
    } else if (body.fit == CLD_FIT_HULL && !result->round) {
        size_t count = oracle_model_hull(result, vertices);
        clear(result);
        add_ring(result, (placing){0}, vertices, count);
    } else if (body.fit == CLD_FIT_HULL) {
        return cld_shape_describe(body.shape).type != CLD_COMPOUND;
    }
    return body.fit != CLD_FIT_CIRCLE;
}

void model_of_segment(model *result, cld_vec a, cld_vec b, double radius) {
    clear(result);
    add_edges(result, (placing){0}, POINTS(a, b), false, radius);
}
