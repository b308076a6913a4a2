/* Tiled's XML maps, tilesets and templates, as the trees of their JSON forms. */
#ifndef SERVER_TILED_XML_H
#define SERVER_TILED_XML_H

#include "server/import/context.h"

/* Attributes stay strings, and tiles that are not base64 become CSV text. With `is_utf8`, the
 * encoding that the text declares is ignored: it had a byte-order mark, and has been converted. */
const cJSON *tiled_xml_parse(import_context *ctx, const buffer *text, bool is_utf8);

#endif
