/* Checks the holes of a GeoJSON polygon, which must lie inside its shell and apart. */
#ifndef SERVER_GEOJSON_HOLES_H
#define SERVER_GEOJSON_HOLES_H

#include <collide/shape.h>

typedef struct hole_flaws {
    bool overlap, outside;
} hole_flaws;

/* Sets the flaws that it finds; rings may touch. Gives CLD_TOO_COSTLY if `work` runs out first. */
cld_status holes_check(const cld_shape_def *polygon, cld_work *work, hole_flaws *flaws);

#endif
