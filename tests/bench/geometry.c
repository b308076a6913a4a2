/* Large single shapes: a concave polygon beside GEOS, and many points beside qhull. */
#include <geos_c.h>
#include <libqhull_r/qhull_ra.h>
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

/* ---- Point in polygon ---- */

enum { VERTICES = 10000, POINTS = 10000, REPEATS = 5 };
static const double RADIUS = 1000;

/* A coast: waves of every length, each as steep as the last, and some `roughness` at each vertex.
 */
static void make_ring(rng *random, double roughness, cld_vec ring[VERTICES + 1]) {
    for (int i = 0; i < VERTICES; i++) {
        double angle = 2 * M_PI * i / VERTICES, scale = 0.65 + rng_real(random, -1, 1) * roughness;
        for (int waves = 3; waves < VERTICES / 8; waves = 2 * waves + 1) {
            scale += 0.45 * sin(waves * (angle + 1)) / waves;
        }
        ring[i] = (cld_vec){RADIUS * scale * cos(angle), RADIUS * scale * sin(angle)};
    }
    ring[VERTICES] = ring[0];
}

typedef struct contenders {
    cld_shape *shapes[FIRST_PEER];
    GEOSContextHandle_t geos;
    const GEOSPreparedGeometry *prepared;
    cld_vec points[POINTS];
    GEOSGeometry *geos_points[POINTS]; /* made beforehand, which favours GEOS */
    bool theirs[POINTS];
} contenders;

static void time_core(const contenders *both, const engine *kind, const cld_shape *shape,
                      series *costs) {
    cld_body body = cld_body_make(shape, (cld_pose){0}, CLD_FIT_EXACT);
    double start = cpu_seconds(0);
    for (int i = 0; i < POINTS * REPEATS; i++) {
        cld_vec point = both->points[i % POINTS];
        bool inside;
        must_work(kind->api.point_in(&body, point, 0, NULL, &inside));
        if (inside != both->theirs[i % POINTS]) {
            die("GEOS disagrees on (%.17g, %.17g)", point.x, point.y);
        }
    }
    series_add(costs, (cpu_seconds(0) - start) / (POINTS * REPEATS));
}

static void run_round(const options *run, contenders *both, series costs[CONTENDERS]) {
    double start = cpu_seconds(0);
    for (int i = 0; i < POINTS * REPEATS; i++) {
        int k = i % POINTS;
        both->theirs[k] =
            GEOSPreparedIntersects_r(both->geos, both->prepared, both->geos_points[k]);
    }
    series_add(&costs[FIRST_PEER], (cpu_seconds(0) - start) / (POINTS * REPEATS));
    for (size_t side = OURS; run != NULL; run = run->base, side++) {
        time_core(both, run->core, both->shapes[side], &costs[side]);
    }
}

static void compare_polygon(const options *run, const char *label, double roughness) {
    rng random = {run->seed};
    cld_vec *ring = allocate(VERTICES + 1, sizeof *ring);
    make_ring(&random, roughness, ring);
    cld_shape_def def = {.type = CLD_POLYGON, .points = ring, .point_count = VERTICES};
    contenders *both = allocate(1, sizeof *both);
    cld_shape **shape = both->shapes;
    for (const options *build = run; build != NULL; build = build->base) {
        must_work(build->core->api.shape_create(&def, NULL, NULL, shape++));
    }
    GEOSContextHandle_t geos = both->geos = GEOS_init_r();
    GEOSCoordSequence *outline = GEOSCoordSeq_copyFromBuffer_r(geos, &ring->x, VERTICES + 1, 0, 0);
    GEOSGeometry *polygon =
        GEOSGeom_createPolygon_r(geos, GEOSGeom_createLinearRing_r(geos, outline), NULL, 0);
    both->prepared = GEOSPrepare_r(geos, polygon);
    cld_bounds box;
    must(GEOSGeom_getExtent_r(geos, polygon, &box.min.x, &box.min.y, &box.max.x, &box.max.y),
         "GEOSGeom_getExtent");
    for (int i = 0; i < POINTS; i++) {
        cld_vec *point = &both->points[i];
        point->x = rng_real(&random, box.min.x, box.max.x);
        point->y = rng_real(&random, box.min.y, box.max.y);
        both->geos_points[i] = GEOSGeom_createPointFromXY_r(geos, point->x, point->y);
    }

    series warm_up[CONTENDERS] = {0}, costs[CONTENDERS] = {[FIRST_PEER].name = "GEOS"};
    run_round(run, both, warm_up); /* GEOS builds its index when first asked */
    for (int round = 0; round < run->rounds; round++) {
        run_round(run, both, costs);
    }
    print_duel(label, costs, 1.5);

    for (int i = 0; i < POINTS; i++) {
        GEOSGeom_destroy_r(geos, both->geos_points[i]);
    }
    GEOSPreparedGeom_destroy_r(geos, both->prepared);
    GEOSGeom_destroy_r(geos, polygon);
    GEOS_finish_r(geos);
    for (shape = both->shapes; run != NULL; run = run->base) {
        run->core->api.shape_release(*shape++);
    }
    free(both);
    free(ring);
}

void bench_polygon(const options *run) {
    compare_polygon(run, "point in a winding polygon of 10k vertices", 0);
    compare_polygon(run, "point in a jagged one", 0.02);
}

/* ---- Hull and enclosing circle ---- */

/* Gives the area of the hull, and the number of its vertices. */
static double run_qhull(cld_vec *points, size_t count, series *costs, size_t *vertices) {
    qhT *qh = allocate(1, sizeof *qh);
    char command[] = "qhull";
    double start = cpu_seconds(0);
    qh_zero(qh, stderr);
    if (qh_new_qhull(qh, 2, (int)count, &points->x, False, command, NULL, stderr) != 0) {
        die("qhull failed");
    }
    series_add(costs, cpu_seconds(0) - start);
    qh_getarea(qh, qh->facet_list);
    double area = qh->totvol;
    *vertices = (size_t)qh->num_vertices;
    int blocks_left, bytes_left;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    free(qh);
    return area;
}

static double area_of(const cld_vec *ring, size_t count) {
    double twice = 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec a = ring[i], b = ring[(i + 1) % count];
        twice += a.x * b.y - a.y * b.x;
    }
    return twice / 2;
}

/* A circle is the smallest when it holds every point, and those on its rim leave no gap of more
 * than a half turn. */
static void check_circle(cld_circle circle, const cld_vec *hull, size_t count) {
    double last = NAN, turned = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        double dx = hull[i].x - circle.center.x, dy = hull[i].y - circle.center.y;
        if (hypot(dx, dy) > circle.radius * (1 + 1e-15)) {
            die("the circle leaves out a point");
        }
        if (hypot(dx, dy) > circle.radius * (1 - 1e-9)) {
            double angle = atan2(dy, dx);
            double gap = isnan(last) ? 0 : fmod(angle - last + 2 * M_PI, 2 * M_PI);
            last = angle;
            turned += gap;
            widest = fmax(widest, gap);
        }
    }
    if (fmax(widest, 2 * M_PI - turned) > M_PI + 1e-6) {
        die("the circle is not the smallest");
    }
}

static void compare_hull(const options *run, bool disc) {
    size_t count = run->quick ? 100000 : 1000000;
    cld_vec *points = allocate(count, sizeof *points), *hull = allocate(count, sizeof *hull);
    rng random = {run->seed};
    for (size_t i = 0; i < count; i++) {
        do {
            points[i].x = rng_real(&random, -1000, 1000);
            points[i].y = rng_real(&random, -1000, 1000);
        } while (disc && hypot(points[i].x, points[i].y) > 1000);
    }
    series hulls[CONTENDERS] = {[FIRST_PEER].name = "qhull"}, circles[CONTENDERS] = {0};
    for (int round = 0; round < run->rounds; round++) {
        size_t ours, theirs, side = OURS;
        double area = run_qhull(points, count, &hulls[FIRST_PEER], &theirs);
        for (const options *build = run; build != NULL; build = build->base, side++) {
            cld_circle circle;
            double start = cpu_seconds(0);
            must_work(build->core->api.convex_hull(points, count, NULL, hull, &ours));
            double middle = cpu_seconds(0);
            must_work(build->core->api.enclosing_circle(points, count, NULL, &circle));
            series_add(&circles[side], cpu_seconds(0) - middle);
            series_add(&hulls[side], middle - start);
            if (ours != theirs || fabs(area_of(hull, ours) / area - 1) > 1e-12) {
                die("qhull finds another hull, of %zu vertices against %zu", theirs, ours);
            }
            check_circle(circle, hull, ours);
        }
    }
    circles[FIRST_PEER] = hulls[FIRST_PEER];
    circles[FIRST_PEER].name = "qhull's hull";
    char *label =
        text_of("hull of %s points in a %s", count_cell(count).text, disc ? "disc" : "square");
    print_duel(label, hulls, 4);
    print_duel("their enclosing circle", circles, 4);
    free(label);
    free(points);
    free(hull);
}

void bench_hull(const options *run) {
    compare_hull(run, false);
    compare_hull(run, true);
}
