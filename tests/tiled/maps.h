/* Small Tiled maps with cells of 16 by 16, as text for write_text. */
#ifndef TESTS_TILED_MAPS_H
#define TESTS_TILED_MAPS_H

#include "tests/import/loading.h"

#define TRUE_PROPERTY(name) "'properties':[{'name':'" name "','type':'bool','value':true}]"
#define SOLID TRUE_PROPERTY("solid")

/* A collision shape that every flip changes. */
#define WEDGE "'objectgroup':{'objects':[{'polygon':[{'x':0,'y':0},{'x':8,'y':0},{'x':0,'y':4}]}]}"

/* Gid 1 is a wedge, 2 is solid, and 3 and 4 are decoration. */
#define TILESET                                                                                    \
    "{'firstgid':1,'name':'set','tilewidth':16,'tileheight':16,'tilecount':4,"                     \
    "'tiles':[{'id':0," WEDGE "},{'id':1," SOLID "}]}"

static inline const char *write_map(const char *tilesets, const char *layers) {
    return write_text("map.tmj", scratch_text("{'type':'map','orientation':'orthogonal',"
                                              "'tilewidth':16,'tileheight':16,\n"
                                              "'tilesets':[%s],\n'layers':[%s]}",
                                              tilesets, layers));
}

/* A tile layer named "ground". */
static inline const char *tile_layer(int width, int height, const char *members) {
    return scratch_text("{'type':'tilelayer','name':'ground','width':%d,'height':%d,%s}", width,
                        height, members);
}

/* An object layer named "things". */
static inline const char *object_layer(const char *objects) {
    return scratch_text("{'type':'objectgroup','name':'things','objects':[%s]}", objects);
}

static inline const char *write_xml_map(const char *content) {
    return write_text("map.tmx",
                      scratch_text("<map orientation='orthogonal' tilewidth='16' tileheight='16'>\n"
                                   "<tileset firstgid='1' tilecount='4'/>\n%s</map>",
                                   content));
}

#endif
