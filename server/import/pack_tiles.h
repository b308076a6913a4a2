/* Keeps the tile lists of a JSON map out of its tree, where each tile would take 64 bytes. */
#ifndef SERVER_IMPORT_PACK_TILES_H
#define SERVER_IMPORT_PACK_TILES_H

#include <stddef.h>

/* Rewrites each "data":[1,2,3] under a document's `layers` as "data":"1,2,3", which is how XML maps
 * hold tiles, and likewise LDtk's "intGridCsv". Lines keep their numbers. Any text may be given,
 * and malformed JSON stays malformed. Returns an upper bound on the number of values that are left.
 */
size_t pack_tile_arrays(char *text);

#endif
