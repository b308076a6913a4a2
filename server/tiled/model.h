/* What the files of the Tiled importer share. Everything lives in the source's memory. */
#ifndef SERVER_TILED_MODEL_H
#define SERVER_TILED_MODEL_H

#include "server/import/context.h"

/* The top four bits of a gid. The fourth turns hexagonal tiles, and means nothing on other maps. */
enum { GID_FLAG_SHIFT = 28, GID_ID_MASK = (1 << GID_FLAG_SHIFT) - 1 };
enum { FLIP_DIAGONAL = 1, FLIP_VERTICAL = 2, FLIP_HORIZONTAL = 4, FLIP_COMBINATIONS = 8 };

typedef struct tiled_map {
    import_context *ctx;
    error_info *err;
    cld_vec cell; /* the size of the grid's cells */
    bool infinite;
    name_set links;     /* the tilesets and templates read so far, by real path */
    int link_depth;     /* how many of them are being read, one for the other */
    size_t tiles_known; /* cells in the layers read so far */
} tiled_map;

/* Custom properties, as an object from name to value, and what the ones that matter here say. */
typedef struct tiled_properties {
    const cJSON *values; /* NULL when there are none */
    bool solid, sensor;
} tiled_properties;

typedef struct tiled_object tiled_object;

typedef struct tiled_tile {
    uint32_t id;
    cld_vec size; /* of its image */
    const char *class_name;
    tiled_properties properties;
    const tiled_object *shapes; /* from the collision editor */
    size_t shape_count;
    bool warned_of_oval;
    struct tiled_stamp *stamps[FLIP_COMBINATIONS]; /* made by tile layers as they need them */
} tiled_tile;

typedef struct tiled_tileset {
    const char *name;
    int64_t tile_count;
    cld_vec offset;
    cld_vec anchor;    /* of tile objects, as a share of their size from the top left */
    bool fit_grid;     /* layers draw its tiles at the size of a cell */
    bool keep_aspect;  /* tiles are not stretched */
    tiled_tile plain;  /* stands for each tile that it says nothing about */
    tiled_tile *tiles; /* the others, by id */
    size_t described;
} tiled_tileset;

typedef struct tiled_tileset_use {
    uint32_t first_gid;
    tiled_tileset *tileset;
} tiled_tileset_use;

/* The file that something is written in: what its paths and gids are relative to. */
typedef struct tiled_scope {
    const char *path;
    tiled_tileset_use *uses; /* by first gid */
    size_t use_count;
} tiled_scope;

/* What a gid stands for. */
typedef struct tiled_cell {
    const tiled_tileset *tileset;
    tiled_tile *tile;
    uint32_t id;
    unsigned flips;
} tiled_cell;

typedef enum tiled_object_type {
    OBJECT_RECT,
    OBJECT_ELLIPSE,
    OBJECT_CAPSULE,
    OBJECT_POINT,
    OBJECT_POLYGON,
    OBJECT_POLYLINE,
    OBJECT_TEXT,
    OBJECT_TILE,
} tiled_object_type;

/* An object, with all that it takes from its template. */
struct tiled_object {
    const cJSON *json;
    int64_t id;
    const char *name, *class_name; /* "" for none */
    tiled_object_type type;
    cld_vec position, size;
    double degrees;
    const cld_vec *points;
    size_t point_count;
    tiled_cell cell;
    tiled_properties properties;
};

/* A layer, with all that it takes from its groups. */
typedef struct tiled_layer {
    const cJSON *json;
    int64_t id;
    const char *name;
    cld_vec offset;
    tiled_properties properties;
} tiled_layer;

/* properties.c */

/* Reads a `properties` member (or NULL) over what `properties` holds already. */
bool tiled_read_properties(tiled_map *map, const cJSON *json, tiled_properties *properties);
/* Adds those of `defaults` that `properties` doesn't set itself. */
bool tiled_inherit_properties(tiled_map *map, const tiled_properties *defaults,
                              tiled_properties *properties);
/* Reads `type`, or `class` as Tiled 1.9 has it. Leaves `name` alone if neither is set. */
bool tiled_read_class(const cJSON *json, const char **name, error_info *err);

/* external_file.c */

typedef void *tiled_link_reader(tiled_map *map, const char *path, const cJSON *root);
typedef enum tiled_link_kind { LINK_TILESET, LINK_TEMPLATE } tiled_link_kind;

/* What `read` makes of the file that the string `reference` names; each is read once. Or NULL. */
void *tiled_follow_link(tiled_map *map, const tiled_scope *from, const cJSON *reference,
                        tiled_link_kind kind, tiled_link_reader *read);

/* tileset.c */

/* Reads `count` entries of a `tilesets` list, from `first` on, into the scope. */
bool tiled_read_tilesets(tiled_map *map, const cJSON *first, size_t count, tiled_scope *scope);
/* Fails for a gid that no tileset has. */
bool tiled_find_cell(const tiled_scope *scope, uint32_t gid, tiled_cell *cell, error_info *err);

/* object.c */

bool tiled_read_object(tiled_map *map, const tiled_scope *scope, const cJSON *json,
                       tiled_object *object);
/* Gives a tile object the class, size and properties of its tile, where it has none of its own. */
bool tiled_inherit_from_tile(tiled_map *map, tiled_object *object);
/* Why the object can have no shape, or NULL. */
const char *tiled_lacks_geometry(const tiled_object *object);

/* shape.c */

/* The shape of an object that has geometry, posed in its layer. */
bool tiled_object_shape(tiled_map *map, const tiled_object *object, cld_part *part);
/* Whether that shape is a polygon that stands for a curve. */
bool tiled_is_approximated(const tiled_object *object);
/* Adds the parts of a tile drawn at `size`, with its bottom left at `corner`. One that has no
 * collision shapes gives its whole picture. */
bool tiled_tile_parts(tiled_map *map, const tiled_cell *cell, cld_vec corner, cld_vec size,
                      buffer *parts);

/* layer_data.c */

/* How a layer's tiles are written where they are text. All but CSV are in base64. */
typedef enum tiled_encoding { TILES_CSV, TILES_BASE64, TILES_ZLIB, TILES_ZSTD } tiled_encoding;

bool tiled_read_encoding(const cJSON *layer, tiled_encoding *encoding, error_info *err);
/* Decodes exactly `count` gids from the `data` of a layer or a chunk. */
bool tiled_decode_tiles(tiled_encoding encoding, const cJSON *holder, uint32_t *gids, size_t count,
                        error_info *err);

/* tile_layer.c */

typedef struct tiled_layer_shape {
    cld_shape *shape; /* NULL when nothing is solid */
    size_t tiles, solid_tiles, parts;
} tiled_layer_shape;

bool tiled_build_layer(tiled_map *map, const tiled_scope *scope, const tiled_layer *layer,
                       tiled_layer_shape *built);

#endif
