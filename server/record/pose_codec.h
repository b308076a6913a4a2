/* Lossless delta coding of lists of poses. A name is written once and then referred to by number,
 * and each coordinate is coded against the last one written under that name. */
#ifndef SERVER_RECORD_POSE_CODEC_H
#define SERVER_RECORD_POSE_CODEC_H

#include <collide/tick.h>

#include "server/base/arena.h"
#include "server/base/name_set.h"
#include "server/store/format.h"

/* The state of an encoder or a decoder. All zeros is the state at the start of a chunk. */
typedef struct pose_codec {
    arena memory;
    buffer entries;   /* pointers to the known names, by number */
    name_set by_name; /* the same, in an encoder */
} pose_codec;

/* Running out of memory sets the state of `out`. */
void poses_encode(pose_codec *codec, buffer *out, const cld_placement *poses, size_t count);

/* Takes a list off `from`, into `memory`. Its names last until the codec is reset. Gives
 * CLD_INVALID for malformed input. */
cld_status poses_decode(pose_codec *codec, byte_span *from, arena *memory,
                        const cld_placement **poses, size_t *count);

/* Frees everything, and leaves it ready for a new chunk. */
void pose_codec_reset(pose_codec *codec);

#endif
