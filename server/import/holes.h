/* Checks the holes of a GeoJSON polygon, which must lie inside its shell and apart. */
#ifndef SERVER_IMPORT_HOLES_H
#define SERVER_IMPORT_HOLES_H

#include <collide/shape.h>

typedef enum hole_flaw { HOLES_VALID, HOLES_OVERLAP, HOLES_OUTSIDE } hole_flaw;

/* Rings may touch. Gives CLD_TOO_COSTLY if `work` runs out first. */
cld_status holes_check(const cld_shape_def *polygon, cld_work *work, hole_flaw *flaw);

#endif
