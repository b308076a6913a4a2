/* libcollide: exact 2D collision queries, and worlds that remember their past. */
#ifndef COLLIDE_COLLIDE_H
#define COLLIDE_COLLIDE_H

#include <collide/base.h>
#include <collide/hull.h>
#include <collide/query.h>
#include <collide/search.h>
#include <collide/shape.h>
#include <collide/shot.h>
#include <collide/slide.h>
#include <collide/tick.h>
#include <collide/trash.h>
#include <collide/visibility.h>
#include <collide/world.h>

#endif
