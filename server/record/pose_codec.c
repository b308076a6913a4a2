#include "server/record/pose_codec.h"

#include <math.h>

#include "server/record/varint.h"

/* A number is a mode byte and a signed integer. Most numbers were decimal text in a request, so
 * their difference in units of the last digit is small, where that of their bits is not. */
enum {
    MAX_DIGITS = 9,
    MODE_SAME = 0,                            /* the previous number; no integer follows */
    MODE_DECIMAL = 1,                         /* plus digits: a decimal, as a difference */
    MODE_SUM = MODE_DECIMAL + MAX_DIGITS + 1, /* plus digits: the previous number plus a decimal */
    MODE_FLOAT = MODE_SUM + MAX_DIGITS + 1,   /* the difference of the bits of two floats */
    MODE_DOUBLE,                              /* the difference of the bits of two doubles */
};

static const double POWERS_OF_TEN[MAX_DIGITS + 1] = {1,   1e1, 1e2, 1e3, 1e4,
                                                     1e5, 1e6, 1e7, 1e8, 1e9};

typedef struct known_name {
    name_entry entry;
    size_t number;
    cld_pose last;
} known_name;

static uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t float_bits(double value) {
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

/* The value in units of its last digit, or 0 where that would not be exact in a double. */
static int64_t to_fixed(double value, unsigned digits) {
    double scaled = value * POWERS_OF_TEN[digits];
    return fabs(scaled) < 0x1p53 ? llrint(scaled) : 0;
}

static double from_fixed(int64_t units, unsigned digits) {
    return (double)units / POWERS_OF_TEN[digits];
}

static double number_from(unsigned mode, int64_t delta, double previous) {
    if (mode == MODE_SAME) {
        return previous;
    }
    if (mode < MODE_SUM) {
        unsigned digits = mode - MODE_DECIMAL;
        return from_fixed((int64_t)((uint64_t)to_fixed(previous, digits) + (uint64_t)delta),
                          digits);
    }
    if (mode < MODE_FLOAT) {
        return previous + from_fixed(delta, mode - MODE_SUM);
    }
    if (mode == MODE_FLOAT) {
        uint32_t bits = float_bits(previous) + (uint32_t)delta;
        float narrow;
        memcpy(&narrow, &bits, sizeof narrow);
        return narrow;
    }
    uint64_t bits = double_bits(previous) + (uint64_t)delta;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Writes the number in this mode if that decodes to the very same bits. */
static inline bool try_mode(buffer *out, unsigned mode, int64_t delta, double previous,
                            double value) {
    if (double_bits(number_from(mode, delta, previous)) != double_bits(value)) {
        return false;
    }
    buffer_add_byte(out, (char)mode);
    if (mode != MODE_SAME) {
        add_varint(out, zigzag(delta));
    }
    return true;
}

static void encode_number(buffer *out, double previous, double value) {
    bool done = try_mode(out, MODE_SAME, 0, previous, value);
    for (unsigned digits = 0; !done && digits <= MAX_DIGITS; digits++) {
        int64_t units = to_fixed(value, digits);
        done = from_fixed(units, digits) == value &&
               try_mode(out, MODE_DECIMAL + digits, units - to_fixed(previous, digits), previous,
                        value);
    }
    done = done || try_mode(out, MODE_FLOAT, (int32_t)(float_bits(value) - float_bits(previous)),
                            previous, value);
    for (unsigned digits = 0; !done && digits <= MAX_DIGITS; digits++) {
        done =
            try_mode(out, MODE_SUM + digits, to_fixed(value - previous, digits), previous, value);
    }
    if (!done) {
        try_mode(out, MODE_DOUBLE, (int64_t)(double_bits(value) - double_bits(previous)), previous,
                 value);
    }
}

static bool decode_number(byte_span *from, double *number) {
    const char *byte = take_bytes(from, 1);
    unsigned mode = byte != NULL ? (unsigned char)*byte : MODE_DOUBLE + 1;
    uint64_t delta = 0;
    if (mode > MODE_DOUBLE || (mode != MODE_SAME && !take_varint(from, &delta))) {
        return false;
    }
    *number = number_from(mode, unzigzag(delta), *number);
    return true;
}

static known_name *name_numbered(const pose_codec *codec, uint64_t number) {
    known_name *const *entries = (known_name *const *)codec->entries.bytes;
    return number < codec->entries.length / sizeof(known_name *) ? entries[number] : NULL;
}

static known_name *add_name(pose_codec *codec, const char *name) {
    known_name *known = arena_alloc(&codec->memory, sizeof *known);
    const char *copy = arena_copy(&codec->memory, name, strlen(name));
    if (known == NULL || copy == NULL) {
        return NULL;
    }
    *known =
        (known_name){.entry.name = copy, .number = codec->entries.length / sizeof(known_name *)};
    buffer_add(&codec->entries, &known, sizeof(known_name *));
    return codec->entries.state == BUFFER_OK ? known : NULL;
}

/* Games send the same names in the same order, so a name's number is written as its distance from
 * the `expected` one, which also spares the encoder a search. */
static known_name *encode_name(pose_codec *codec, buffer *out, const cld_placement *placement,
                               size_t expected) {
    known_name *known = name_numbered(codec, expected);
    if (known == NULL || strcmp(known->entry.name, placement->name) != 0) {
        known = (known_name *)name_set_find(&codec->by_name, placement->name);
    }
    uint64_t reference = known != NULL ? 1 + zigzag((int64_t)(known->number - expected)) : 0;
    add_varint(out, reference << 1 | placement->keep_angle);
    if (known == NULL && (known = add_name(codec, placement->name)) != NULL) {
        name_set_add(&codec->by_name, &known->entry);
        add_string(out, placement->name);
    }
    return known;
}

void poses_encode(pose_codec *codec, buffer *out, const cld_placement *poses, size_t count) {
    add_varint(out, count);
    for (size_t i = 0, expected = 0; i < count; i++) {
        known_name *known = encode_name(codec, out, &poses[i], expected);
        if (known == NULL) {
            out->state = BUFFER_NO_MEMORY;
            return;
        }
        cld_pose pose = poses[i].pose;
        encode_number(out, known->last.x, pose.x);
        encode_number(out, known->last.y, pose.y);
        if (poses[i].keep_angle) {
            pose.angle = known->last.angle;
        } else {
            encode_number(out, known->last.angle, pose.angle);
        }
        known->last = pose;
        expected = known->number + 1;
    }
}

static cld_status decode_placement(pose_codec *codec, byte_span *from, size_t *expected,
                                   cld_placement *placement) {
    uint64_t head = 0;
    const char *name = NULL;
    if (!take_varint(from, &head) || (head >> 1 == 0 && !take_string(from, &name))) {
        return CLD_INVALID;
    }
    known_name *known = name != NULL
                            ? add_name(codec, name)
                            : name_numbered(codec, *expected + (uint64_t)unzigzag((head >> 1) - 1));
    if (known == NULL) {
        return name != NULL ? CLD_NO_MEMORY : CLD_INVALID;
    }
    bool keep_angle = (head & 1) != 0;
    if (!decode_number(from, &known->last.x) || !decode_number(from, &known->last.y) ||
        (!keep_angle && !decode_number(from, &known->last.angle))) {
        return CLD_INVALID;
    }
    *placement = (cld_placement){known->entry.name, known->last, keep_angle};
    *expected = known->number + 1;
    return CLD_OK;
}

cld_status poses_decode(pose_codec *codec, byte_span *from, arena *memory,
                        const cld_placement **poses, size_t *count) {
    if (!take_count(from, count)) {
        return CLD_INVALID;
    }
    cld_placement *placements = arena_array(memory, *count, sizeof *placements);
    cld_status status = placements != NULL ? CLD_OK : CLD_NO_MEMORY;
    for (size_t i = 0, expected = 0; status == CLD_OK && i < *count; i++) {
        status = decode_placement(codec, from, &expected, &placements[i]);
    }
    *poses = placements;
    return status;
}

void pose_codec_reset(pose_codec *codec) {
    arena_free(&codec->memory);
    buffer_free(&codec->entries);
    codec->by_name = (name_set){0};
}
