/* The types and functions that the files of the Tiled importer share. Everything is allocated in
 * the context's arena. */
#ifndef SERVER_TILED_MODEL_H
#define SERVER_TILED_MODEL_H

#include "server/import/builder.h"
#include "server/tiled/grid.h"

/* The top four bits of a gid. On hexagonal maps the diagonal flip is a rotation by 60 degrees; on
 * the others the rotation by 120 degrees is ignored. */
enum { GID_FLAG_SHIFT = 28, GID_ID_MASK = (1 << GID_FLAG_SHIFT) - 1 };
enum {
    ROTATE_120 = 1,
    FLIP_DIAGONAL = 2,
    FLIP_VERTICAL = 4,
    FLIP_HORIZONTAL = 8,
    FLIP_COMBINATIONS = 16
};

typedef struct tiled_map {
    import_context *ctx;
    error_info *err;
    tiled_grid grid;
    rule_tally tally;
    cld_bounds used_cells; /* the columns and rows that hold tiles, in the layers built so far */
    /* In the layer being built, a class named like walls that no rule made solid, or NULL. */
    const char *wall_class;
    /* Why the first tileset file that doesn't exist couldn't be read, or NULL. */
    const error_info *missing_tileset;
} tiled_map;

typedef struct tiled_object tiled_object;

/* Properties, here and below, are an object from name to value, or NULL if there are none. */
typedef struct tiled_tile {
    uint32_t id;
    cld_vec size; /* of its image */
    const char *class_name;
    const cJSON *properties;
    const tiled_object *shapes; /* from the collision editor */
    size_t shape_count;
    bool reported_oval;
    struct tile_parts *parts[FLIP_COMBINATIONS]; /* cached by tile_layer.c */
} tiled_tile;

typedef struct tiled_tileset {
    const char *name;
    bool missing; /* its file doesn't exist, so all its tiles are plain */
    int64_t tile_count;
    cld_vec offset;
    cld_vec anchor;         /* of tile objects, as a fraction of their size from the top left */
    cld_vec isometric_cell; /* if collision shapes are drawn on an isometric grid; else zero */
    bool fit_grid;          /* layers draw its tiles at the size of a cell */
    bool keep_aspect;       /* tiles are not stretched */
    tiled_tile plain;       /* stands for each tile that it doesn't describe */
    tiled_tile *tiles;      /* the others, sorted by id */
    size_t described;
} tiled_tileset;

typedef struct tiled_tileset_use {
    uint32_t first_gid;
    tiled_tileset *tileset;
} tiled_tileset_use;

/* The file that something is written in, to which its paths and gids are relative. */
typedef struct tiled_scope {
    const char *path;
    tiled_tileset_use *uses; /* sorted by first gid */
    size_t use_count;
} tiled_scope;

/* A resolved gid. */
typedef struct tiled_cell {
    const tiled_tileset *tileset;
    tiled_tile *tile;
    uint32_t id;
    unsigned flips;
    bool stale; /* past the end of its tileset */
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

/* An object, with its template applied. */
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
    const cJSON *properties;
    const error_info *missing_template; /* if its file doesn't exist, so the shape is unknown */
};

/* A layer, with the offsets and traits of its groups applied. */
typedef struct tiled_layer {
    const cJSON *json;
    int64_t id;
    const char *name;
    cld_vec offset;
    const cJSON *properties;
    layer_rules rules;
} tiled_layer;

/* map.c */

/* Notes a thing of this class that was decided by `rule`, for `wall_class`. */
void tiled_note_class(tiled_map *map, size_t rule, const char *class_name);

/* properties.c */

/* Reads a `properties` member (or NULL). Its values override those already in `properties`. */
bool tiled_read_properties(tiled_map *map, const cJSON *json, const cJSON **properties);
/* Adds those of `defaults` that `properties` doesn't set itself. */
bool tiled_inherit_properties(tiled_map *map, const cJSON *defaults, const cJSON **properties);
/* Reads `type`, or `class` as Tiled 1.9 has it. Leaves `name` unchanged if neither is set. */
bool tiled_read_class(const cJSON *json, const char **name, error_info *err);

/* tileset.c */

/* Reads `count` entries of a `tilesets` list, from `first` on, into the scope. */
bool tiled_read_tilesets(tiled_map *map, const cJSON *first, size_t count, tiled_scope *scope);
/* Fails for a gid below the first tileset's. */
bool tiled_find_cell(const tiled_scope *scope, uint32_t gid, tiled_cell *cell, error_info *err);
/* Warns that a stale cell is read as a plain tile. */
void tiled_warn_stale(tiled_map *map, const cJSON *json, const char *user, const tiled_cell *cell);

/* object.c */

bool tiled_read_object(tiled_map *map, const tiled_scope *scope, const cJSON *json,
                       tiled_object *object);
/* Gives a tile object the class, size and properties of its tile, where it has none of its own. */
bool tiled_inherit_from_tile(tiled_map *map, tiled_object *object);
/* False for text, and for a polygon or polyline with no points. */
bool tiled_has_geometry(const tiled_object *object);

/* shape.c */

/* The pose of an object in its layer, in pixels. */
cld_pose tiled_object_pose(const tiled_map *map, const tiled_object *object);
/* The top of the screen, in the frame of that pose. */
cld_vec tiled_object_up(const tiled_object *object);
/* The shape and pose of an object that has geometry and is not a tile. */
bool tiled_object_shape(tiled_map *map, const tiled_object *object, cld_part *part);
/* Whether that shape is a polygon that approximates a curve. */
bool tiled_is_approximated(const tiled_map *map, const tiled_object *object);

/* From a tile's pixels to its place: relative to its cell's corner, or to a tile object's pose. */
affine tiled_cell_transform(const tiled_map *map, const tiled_cell *cell);
affine tiled_tile_object_transform(const tiled_map *map, const tiled_object *object);
/* The shape, pose and label of one of a tile's collision shapes; with NULL, of its whole image. */
bool tiled_tile_part(tiled_map *map, const tiled_cell *cell, const tiled_object *shape,
                     const affine *transform, cld_part *part);

/* tile_layer.c and object_collider.c. `base` has the name, and the offset and tag of the layer. */

bool tiled_add_tile_layer(tiled_map *map, const tiled_scope *scope, const tiled_layer *layer,
                          cld_collider base);
bool tiled_add_object(tiled_map *map, const tiled_layer *layer, tiled_object object,
                      cld_collider base);

#endif
