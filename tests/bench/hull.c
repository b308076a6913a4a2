/* The hull and the enclosing circle of many points, beside qhull's hull. */
#include <libqhull_r/qhull_ra.h>

#include "tests/bench/engine.h"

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

static void compare(const options *run, bool disc) {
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
    print_duel(disc ? "hull, in a disc" : "hull, in a square", hulls, 4);
    print_duel(disc ? "enclosing circle, in a disc" : "enclosing circle, in a square", circles, 4);
    free(points);
    free(hull);
}

void bench_hull(const options *run) {
    print_duel_table(run->quick ? "100k random points, in core" : "1M random points, in core");
    compare(run, false);
    compare(run, true);
}
