#include "server/import/document.h"

#include "server/import/file.h"
#include "server/import/pack_tiles.h"
#include "server/tiled/xml.h"

static const cJSON *parse_json(import_context *ctx, buffer *text) {
    size_t values = pack_tile_arrays(text->bytes);
    if (!import_spend(ctx, values, sizeof(cJSON))) {
        return NULL;
    }
    const cJSON *root = json_parse_document(text->bytes, text->length, &ctx->memory, ctx->err);
    if (root == NULL) {
        ctx->err->line = 0; /* the message has it, with the column */
        return NULL;
    }
    /* Colliders have their keys checked as they are read, so that the error can name them. */
    bool deep = document_kind_of(root) != DOCUMENT_COLLIDERS;
    return json_check_keys(root, deep, &ctx->memory, ctx->err) ? root : NULL;
}

static const cJSON *parse(import_context *ctx, buffer *text, bool marked) {
    char first = text->bytes[strspn(text->bytes, " \t\r\n")];
    if (first == '\0') {
        error_format(ctx->err, ERROR_BAD_FILE, "the file is empty");
        return NULL;
    }
    return first == '<' ? tiled_xml_parse(ctx, text, marked) : parse_json(ctx, text);
}

const cJSON *document_read(import_context *ctx, const char *path) {
    buffer text = {0};
    bool marked = false;
    const cJSON *root = NULL;
    if (file_read(path, &text, ctx->err) && file_decode(&text, &marked, ctx->err) &&
        import_spend(ctx, text.length, 1)) {
        root = parse(ctx, &text, marked);
    }
    buffer_free(&text);
    return root;
}

static bool is_geojson(const cJSON *root) {
    static const char *const types[] = {"FeatureCollection", "Feature",         "MultiPoint",
                                        "LineString",        "MultiLineString", "MultiPolygon",
                                        "GeometryCollection"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (field_is(root, "type", types[i])) {
            return true;
        }
    }
    /* "Point" and "Polygon" are collider types too. */
    return (field_is(root, "type", "Point") || field_is(root, "type", "Polygon")) &&
           find_member(root, "coordinates") != NULL;
}

/* A document that states its type is believed, whatever other members it has. */
document_kind document_kind_of(const cJSON *root) {
    if (is_geojson(root)) {
        return DOCUMENT_GEOJSON;
    }
    if (field(root, "colliders") != NULL) {
        return DOCUMENT_COLLIDERS;
    }
    if (field(root, "jsonVersion") != NULL) {
        return DOCUMENT_LDTK_PROJECT;
    }
    if (find_member(root, "layerInstances") != NULL) {
        return DOCUMENT_LDTK_LEVEL;
    }
    /* Before 1.0, Tiled wrote no `type`. */
    bool tiled = field(root, "tilewidth") != NULL;
    if (field_is(root, "type", "map") || (tiled && field(root, "layers") != NULL)) {
        return DOCUMENT_MAP;
    }
    if (field_is(root, "type", "tileset") || (tiled && field(root, "tilesets") == NULL)) {
        return DOCUMENT_TILESET;
    }
    if (field_is(root, "type", "template")) {
        return DOCUMENT_TEMPLATE;
    }
    /* For a geometry of an unknown type, GeoJSON's error is the more useful. */
    return find_member(root, "coordinates") != NULL ? DOCUMENT_GEOJSON : DOCUMENT_COLLIDERS;
}

const char *document_kind_name(document_kind kind) {
    static const char *const names[] = {[DOCUMENT_COLLIDERS] = "a collider file",
                                        [DOCUMENT_GEOJSON] = "a GeoJSON file",
                                        [DOCUMENT_MAP] = "a Tiled map",
                                        [DOCUMENT_TILESET] = "a Tiled tileset",
                                        [DOCUMENT_TEMPLATE] = "a Tiled template",
                                        [DOCUMENT_LDTK_PROJECT] = "an LDtk project",
                                        [DOCUMENT_LDTK_LEVEL] = "an LDtk level file"};
    return names[kind];
}
