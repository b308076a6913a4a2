/* Point in a concave polygon: libcollide beside a prepared GEOS geometry. */
#include <geos_c.h>
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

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

static void compare(const options *run, const char *label, double roughness) {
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
    print_duel_table("Point in a concave polygon of 10k vertices, in core");
    compare(run, "a winding coast", 0);
    compare(run, "a jagged coast", 0.02);
}
