#include "server/tiled/xml.h"

#include <expat.h>
#include <stdlib.h>
#include <strings.h>

/* Expat copies what it is given, so a large file goes in by pieces. */
enum { PIECE_BYTES = 4 * MIB };

/* Of one element's object: Tiled writes about 20. Each child looks through them, so they must stay
 * few. */
enum { MAX_MEMBERS = 64 };

typedef enum element_role {
    AS_ITEM,       /* an object at the end of the parent's list `key` */
    AS_LAYER,      /* the same, in `layers`, with `key` for its type */
    AS_MEMBER,     /* an object that is the parent's member `key` */
    AS_POINTS,     /* the parent's list of points `key` */
    AS_IMAGE,      /* the parent's `imagewidth` and `imageheight` */
    AS_DATA,       /* the layer's `data`, `encoding` and `compression` */
    AS_GID,        /* one more tile of that data */
    AS_PROPERTIES, /* an object from name to value, also inside a property that is a class */
    AS_PROPERTY,
} element_role;

typedef struct element_rule {
    const char *name;
    const char *parent; /* or NULL for any */
    element_role role;
    const char *key;
} element_rule;

/* The first matching rule applies. Other elements hold nothing that collides. */
static const element_rule rules[] = {
    {"tile", "data", AS_GID, NULL},
    {"tile", "chunk", AS_GID, NULL},
    {"tile", "tileset", AS_ITEM, "tiles"},
    {"object", "objectgroup", AS_ITEM, "objects"},
    {"object", "template", AS_MEMBER, "object"},
    {"properties", NULL, AS_PROPERTIES, NULL},
    {"property", "properties", AS_PROPERTY, NULL},
    {"item", "property", AS_PROPERTY, NULL},
    {"item", "item", AS_PROPERTY, NULL},
    {"tileset", "map", AS_ITEM, "tilesets"},
    {"tileset", "template", AS_MEMBER, "tileset"},
    {"objectgroup", "tile", AS_MEMBER, "objectgroup"},
    {"objectgroup", NULL, AS_LAYER, "objectgroup"},
    {"layer", NULL, AS_LAYER, "tilelayer"},
    {"imagelayer", NULL, AS_LAYER, "imagelayer"},
    {"group", NULL, AS_LAYER, "group"},
    {"data", "layer", AS_DATA, NULL},
    {"chunk", "data", AS_ITEM, "chunks"},
    {"image", "tileset", AS_IMAGE, NULL},
    {"image", "tile", AS_IMAGE, NULL},
    {"tileoffset", "tileset", AS_MEMBER, "tileoffset"},
    {"grid", "tileset", AS_MEMBER, "grid"},
    {"polygon", "object", AS_POINTS, "polygon"},
    {"polyline", "object", AS_POINTS, "polyline"},
    {"ellipse", "object", AS_MEMBER, "ellipse"},
    {"capsule", "object", AS_MEMBER, "capsule"},
    {"point", "object", AS_MEMBER, "point"},
    {"text", "object", AS_MEMBER, "text"},
};

typedef struct open_element {
    const char *name; /* "" for an ignored element and its descendants */
    cJSON *node;      /* where its children go */
    cJSON *text;      /* the string that takes its character data, or NULL */
} open_element;

typedef struct converter {
    import_context *ctx;
    XML_Parser parser;
    bool failed;
    cJSON *root;
    open_element open[JSON_MAX_FILE_DEPTH];
    size_t depth;
    buffer text;
} converter;

static int line_of(const converter *xml) {
    return (int)XML_GetCurrentLineNumber(xml->parser);
}

static void stop(converter *xml) {
    xml->failed = true;
    xml->ctx->err->line = line_of(xml);
    XML_StopParser(xml->parser, XML_FALSE);
}

static const char *attribute(const XML_Char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

static char *copy(converter *xml, const char *text, size_t length) {
    char *copied = arena_copy(&xml->ctx->memory, text, length);
    if (copied == NULL) {
        error_from_status(xml->ctx->err, CLD_NO_MEMORY);
    }
    return copied;
}

/* `key` is not copied. */
static cJSON *add(converter *xml, cJSON *parent, const char *key, int type) {
    if (!import_spend(xml->ctx, 1, sizeof(cJSON))) {
        return NULL;
    }
    cJSON value = {.type = type, .valueint = line_of(xml)};
    return json_append(&xml->ctx->memory, parent, key, value, xml->ctx->err);
}

static cJSON *add_string(converter *xml, cJSON *parent, const char *key, const char *text) {
    char *copied = copy(xml, text, strlen(text));
    cJSON *node = copied != NULL ? add(xml, parent, key, cJSON_String) : NULL;
    if (node != NULL) {
        node->valuestring = copied;
    }
    return node;
}

static cJSON *add_number(converter *xml, cJSON *parent, const char *key, double number) {
    cJSON *node = add(xml, parent, key, cJSON_Number);
    if (node != NULL) {
        node->valuedouble = number;
    }
    return node;
}

static bool add_attributes(converter *xml, cJSON *node, const XML_Char **attributes) {
    for (; node != NULL && *attributes != NULL; attributes += 2) {
        const char *key = copy(xml, attributes[0], strlen(attributes[0]));
        if (key == NULL || add_string(xml, node, key, attributes[1]) == NULL) {
            return false;
        }
    }
    return node != NULL;
}

static bool add_renamed(converter *xml, cJSON *node, const char *key, const char *value) {
    return value == NULL || add_string(xml, node, key, value) != NULL;
}

/* The parent's list or object `key`, made when it is first needed. */
static cJSON *container(converter *xml, cJSON *parent, const char *key, int type) {
    size_t passed = 0;
    for (cJSON *member = parent->child; member != NULL; member = member->next) {
        if (member->type == type && member->string != NULL && strcmp(member->string, key) == 0) {
            return member;
        }
        if (++passed > MAX_MEMBERS) {
            error_format(xml->ctx->err, ERROR_BAD_FILE,
                         "an element has more than %d attributes and single children", MAX_MEMBERS);
            return NULL;
        }
    }
    return add(xml, parent, key, type);
}

static cJSON *add_item(converter *xml, cJSON *parent, const char *key) {
    cJSON *list = container(xml, parent, key, cJSON_Array);
    return list != NULL ? add(xml, list, NULL, cJSON_Object) : NULL;
}

/* Points are written as "0,0 8,0 8,4". */
static bool add_points(converter *xml, cJSON *object, const char *key, const char *text) {
    cJSON *list = add(xml, object, key, cJSON_Array);
    for (const char *at = text; list != NULL && at != NULL && at[strspn(at, " ")] != '\0';) {
        char *comma = NULL;
        char *end = NULL;
        double x = strtod(at, &comma);
        double y = comma != at && *comma == ',' ? strtod(comma + 1, &end) : 0;
        if (end == NULL || end == comma + 1 || (*end != ' ' && *end != '\0')) {
            return FAIL(xml->ctx->err, ERROR_BAD_FILE,
                        "points must be pairs like \"0,0 8,4\", not \"%.40s\"", at);
        }
        cJSON *point = add(xml, list, NULL, cJSON_Object);
        if (point == NULL || add_number(xml, point, "x", x) == NULL ||
            add_number(xml, point, "y", y) == NULL) {
            return false;
        }
        at = end;
    }
    return list != NULL;
}

static cJSON *add_typed(converter *xml, cJSON *parent, const char *key, const char *type,
                        const char *value) {
    if (strcasecmp(type, "class") == 0 || strcasecmp(type, "list") == 0) {
        return add(xml, parent, key, strcasecmp(type, "list") == 0 ? cJSON_Array : cJSON_Object);
    }
    if (strcasecmp(type, "bool") == 0) {
        bool truth = strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
        if (truth || strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
            value[0] == '\0') {
            return add(xml, parent, key, truth ? cJSON_True : cJSON_False);
        }
    }
    double number = 0;
    bool numeric = strcasecmp(type, "int") == 0 || strcasecmp(type, "float") == 0 ||
                   strcasecmp(type, "object") == 0;
    if (numeric && (value[0] == '\0' || number_from_text(value, &number))) {
        return add_number(xml, parent, key, number);
    }
    return add_string(xml, parent, key, value);
}

static bool open_property(converter *xml, cJSON *parent, const XML_Char **attributes,
                          open_element *element) {
    const char *name = attribute(attributes, "name");
    const char *type = attribute(attributes, "type");
    const char *value = attribute(attributes, "value");
    if (!cJSON_IsArray(parent) && (name == NULL || !cJSON_IsObject(parent))) {
        return FAIL(xml->ctx->err, ERROR_BAD_FILE, "each property needs a name");
    }
    const char *key = cJSON_IsArray(parent) ? NULL : copy(xml, name, strlen(name));
    if (key == NULL && !cJSON_IsArray(parent)) {
        return false;
    }
    element->node =
        add_typed(xml, parent, key, type != NULL ? type : "", value != NULL ? value : "");
    /* A string of several lines is the element's content. */
    if (value == NULL && cJSON_IsString(element->node)) {
        element->text = element->node;
    }
    return element->node != NULL;
}

static bool open_by_rule(converter *xml, const element_rule *rule, const open_element *parent,
                         const XML_Char **attributes, open_element *element) {
    cJSON *outer = parent->node;
    const char *gid = NULL;
    switch (rule->role) {
    case AS_ITEM:
        element->node = add_item(xml, outer, rule->key);
        if (element->node != NULL && strcmp(rule->name, "chunk") == 0) {
            element->text = add_string(xml, element->node, "data", "");
            return element->text != NULL && add_attributes(xml, element->node, attributes);
        }
        return add_attributes(xml, element->node, attributes);
    case AS_LAYER:
        element->node = add_item(xml, outer, "layers");
        return element->node != NULL && add_renamed(xml, element->node, "type", rule->key) &&
               add_attributes(xml, element->node, attributes);
    case AS_MEMBER:
        element->node = add(xml, outer, rule->key, cJSON_Object);
        return add_attributes(xml, element->node, attributes);
    case AS_POINTS:
        return add_points(xml, outer, rule->key, attribute(attributes, "points"));
    case AS_IMAGE:
        return add_renamed(xml, outer, "imagewidth", attribute(attributes, "width")) &&
               add_renamed(xml, outer, "imageheight", attribute(attributes, "height"));
    case AS_DATA:
        element->node = outer;
        element->text = add_string(xml, outer, "data", "");
        return element->text != NULL && add_attributes(xml, outer, attributes);
    case AS_GID:
        gid = attribute(attributes, "gid");
        buffer_add_text(&xml->text, gid != NULL ? gid : "0");
        buffer_add_byte(&xml->text, ',');
        return true;
    case AS_PROPERTIES:
        element->node = strcmp(parent->name, "property") == 0 || strcmp(parent->name, "item") == 0
                            ? outer
                            : container(xml, outer, "properties", cJSON_Object);
        return element->node != NULL;
    default:
        return open_property(xml, outer, attributes, element);
    }
}

static bool open_root(converter *xml, const char *name, const XML_Char **attributes,
                      open_element *element) {
    static const char *const roots[] = {"map", "tileset", "template"};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        if (strcmp(name, roots[i]) == 0) {
            element->name = roots[i];
            element->node = xml->root = add(xml, NULL, NULL, cJSON_Object);
            return xml->root != NULL && add_renamed(xml, xml->root, "type", name) &&
                   add_attributes(xml, xml->root, attributes);
        }
    }
    return FAIL(xml->ctx->err, ERROR_BAD_FILE,
                "the XML is a <%.40s>, not a Tiled <map>, <tileset> or <template>", name);
}

static bool open_child(converter *xml, const char *name, const XML_Char **attributes,
                       open_element *element) {
    const open_element *parent = element - 1;
    for (size_t i = 0; parent->node != NULL && i < sizeof rules / sizeof *rules; i++) {
        const element_rule *rule = &rules[i];
        if (strcmp(rule->name, name) == 0 &&
            (rule->parent == NULL || strcmp(rule->parent, parent->name) == 0)) {
            element->name = rule->name;
            return open_by_rule(xml, rule, parent, attributes, element);
        }
    }
    return true;
}

static void on_start(void *user, const XML_Char *name, const XML_Char **attributes) {
    converter *xml = user;
    if (xml->failed) {
        return;
    }
    if (xml->depth == JSON_MAX_FILE_DEPTH) {
        error_format(xml->ctx->err, ERROR_BAD_FILE, "elements are nested more than %d deep",
                     JSON_MAX_FILE_DEPTH);
        stop(xml);
        return;
    }
    open_element *element = &xml->open[xml->depth++];
    *element = (open_element){.name = ""};
    if (!(xml->depth == 1 ? open_root : open_child)(xml, name, attributes, element)) {
        stop(xml);
    } else if (element->text != NULL) {
        buffer_rewind(&xml->text, 0);
    }
}

static void on_text(void *user, const XML_Char *text, int length) {
    converter *xml = user;
    if (!xml->failed && xml->open[xml->depth - 1].text != NULL) {
        buffer_add(&xml->text, text, (size_t)length);
    }
}

static void on_end(void *user, const XML_Char *name) {
    converter *xml = user;
    (void)name;
    cJSON *string = xml->failed ? NULL : xml->open[--xml->depth].text;
    if (string == NULL) {
        return;
    }
    if (!buffer_check(&xml->text, xml->ctx->err)) {
        stop(xml);
    } else if (xml->text.length > 0) {
        string->valuestring = copy(xml, xml->text.bytes, xml->text.length);
        buffer_rewind(&xml->text, 0);
        if (string->valuestring == NULL) {
            stop(xml);
        }
    }
}

/* Old maps name a DTD, which is never fetched. Declarations of their own could be bombs. */
static void on_doctype(void *user, const XML_Char *name, const XML_Char *system_id,
                       const XML_Char *public_id, int has_declarations) {
    converter *xml = user;
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations) {
        error_format(xml->ctx->err, ERROR_BAD_FILE,
                     "the DOCTYPE declares entities or the like, as Tiled never does; remove it");
        stop(xml);
    }
}

static bool fail_syntax(converter *xml) {
    enum XML_Error error = XML_GetErrorCode(xml->parser);
    if (error == XML_ERROR_NO_MEMORY) {
        return FAIL_MEMORY(xml->ctx->err);
    }
    const char *cause = XML_ErrorString(error);
    if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN) {
        cause = "the file is cut short";
    } else if (error == XML_ERROR_INVALID_TOKEN) {
        cause = "a character that can't stand here, or text that is not UTF-8";
    }
    return FAIL(xml->ctx->err, ERROR_BAD_FILE, "line %d, column %lu: bad XML: %s", line_of(xml),
                (unsigned long)XML_GetCurrentColumnNumber(xml->parser) + 1, cause);
}

static bool feed(converter *xml, const buffer *text) {
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    for (size_t at = 0; at < text->length; at += PIECE_BYTES) {
        bool last = text->length - at <= PIECE_BYTES;
        int length = last ? (int)(text->length - at) : PIECE_BYTES;
        if (XML_Parse(xml->parser, text->bytes + at, length, last) != XML_STATUS_OK) {
            return !xml->failed && fail_syntax(xml);
        }
    }
    return true;
}

const cJSON *tiled_xml_parse(import_context *ctx, const buffer *text, bool is_utf8) {
    converter xml = {.ctx = ctx, .parser = XML_ParserCreate(is_utf8 ? "UTF-8" : NULL)};
    bool parsed = xml.parser != NULL ? feed(&xml, text) : FAIL_MEMORY(ctx->err);
    XML_ParserFree(xml.parser);
    buffer_free(&xml.text);
    return parsed && json_check_keys(xml.root, true, &ctx->memory, ctx->err) ? xml.root : NULL;
}
