#include "server/store/format.h"

#include <zlib.h>

#define MAGIC "collided"

enum {
    /* Headers and commits end in this, so that a last byte of 0 is one that was never written. */
    END_MARK = '\n',
    /* A disk's smallest atomic write. No commit holds this many zeros in a row. */
    SECTOR_SIZE = 512,
    POSE_SIZE = 24,
};

enum { AT_VERSION = 8, AT_GENERATION = 12, AT_EXTENT = 20, AT_HEADER_SUM = 28 };
enum { AT_RECORDS_SUM = 8, AT_COMMIT_SUM = 12 };

static const struct layout {
    char letter;
    bool name, pose, text;
} layouts[] = {
    [RECORD_CREATE] = {'C', .text = true},
    [RECORD_DROP] = {.letter = 'X'},
    [RECORD_PUT] = {'P', .name = true, .pose = true, .text = true},
    [RECORD_MOVE] = {'M', .name = true, .pose = true},
    [RECORD_DELETE] = {'D', .name = true},
    [RECORD_FORGET] = {'F', .name = true},
};

void put_integer(char *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (char)(value >> (8 * i));
    }
}

uint64_t get_integer(const char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)(unsigned char)bytes[i] << (8 * i);
    }
    return value;
}

static void put_double(char *bytes, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(bytes, bits, sizeof bits);
}

static double get_double(const char *bytes) {
    uint64_t bits = get_integer(bytes, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t checksum(const char *bytes, size_t length) {
    return crc32_z(0, (const Bytef *)bytes, length);
}

static bool zeros_from(byte_span file, size_t offset) {
    while (offset < file.length && file.bytes[offset] == 0) {
        offset++;
    }
    return offset >= file.length;
}

static void encode_version(char *bytes, uint32_t version, uint64_t generation, uint64_t extent) {
    memcpy(bytes, MAGIC, AT_VERSION); // NOLINT(bugprone-not-null-terminated-result): not a string
    put_integer(bytes + AT_VERSION, version, 4);
    put_integer(bytes + AT_GENERATION, generation, 8);
    put_integer(bytes + AT_EXTENT, extent, 8);
    put_integer(bytes + AT_HEADER_SUM, checksum(bytes, AT_HEADER_SUM), 4);
    bytes[FILE_HEADER_SIZE - 1] = END_MARK;
}

void header_encode(char bytes[FILE_HEADER_SIZE], uint64_t generation, uint64_t extent) {
    encode_version(bytes, STORE_VERSION, generation, extent);
}

decode_result header_decode(byte_span file, file_header *header) {
    *header = (file_header){0};
    if (file.length >= AT_GENERATION && memcmp(file.bytes, MAGIC, AT_VERSION) == 0) {
        header->version = (uint32_t)get_integer(file.bytes + AT_VERSION, 4);
    }
    if (header->version > STORE_VERSION) {
        return DECODE_NEWER;
    }
    if (zeros_from(file, FILE_HEADER_SIZE - 1)) {
        return DECODE_TORN;
    }
    header->generation = get_integer(file.bytes + AT_GENERATION, 8);
    header->extent = get_integer(file.bytes + AT_EXTENT, 8);
    char expected[FILE_HEADER_SIZE];
    encode_version(expected, header->version, header->generation, header->extent);
    return header->version >= FIRST_STORE_VERSION &&
                   memcmp(file.bytes, expected, sizeof expected) == 0
               ? DECODE_OK
               : DECODE_DAMAGED;
}

void add_string(buffer *out, const char *text) {
    buffer_add(out, text, strlen(text) + 1);
}

void commit_add(buffer *out, const record *change) {
    const struct layout *layout = &layouts[change->type];
    if (out->length == 0) {
        buffer_add(out, (char[COMMIT_HEADER_SIZE]){0}, COMMIT_HEADER_SIZE);
    }
    buffer_add_byte(out, layout->letter);
    add_string(out, change->world);
    if (layout->name) {
        add_string(out, change->name);
    }
    if (layout->pose) {
        char pose[POSE_SIZE];
        put_double(pose, change->pose.x);
        put_double(pose + 8, change->pose.y);
        put_double(pose + 16, change->pose.angle);
        buffer_add(out, pose, sizeof pose);
    }
    if (layout->text) {
        add_string(out, change->text != NULL ? change->text : "");
    }
}

/* Mixing in the offset means that a commit is valid only where it was written. */
static uint64_t commit_header_sum(const char *header, uint64_t offset) {
    return checksum(header, AT_COMMIT_SUM) ^ (uint32_t)offset;
}

void commit_seal(buffer *out, uint64_t offset) {
    buffer_add_byte(out, END_MARK);
    if (out->state != BUFFER_OK) {
        return;
    }
    size_t length = out->length - COMMIT_OVERHEAD;
    put_integer(out->bytes, length, 8);
    put_integer(out->bytes + AT_RECORDS_SUM, checksum(out->bytes + COMMIT_HEADER_SIZE, length), 4);
    put_integer(out->bytes + AT_COMMIT_SUM, commit_header_sum(out->bytes, offset), 4);
}

uint64_t commit_length(const char header[COMMIT_HEADER_SIZE], uint64_t offset) {
    bool valid = get_integer(header + AT_COMMIT_SUM, 4) == commit_header_sum(header, offset);
    return valid ? get_integer(header, 8) : 0;
}

size_t commit_find(byte_span rest, uint64_t offset) {
    for (size_t at = 1; at + COMMIT_OVERHEAD <= rest.length; at++) {
        /* A real length's top byte is 0; testing it first is fast and avoids false matches. */
        if (rest.bytes[at + 7] == 0 && commit_length(rest.bytes + at, offset + at) != 0) {
            return at;
        }
    }
    return 0;
}

static bool records_match(const char *header, size_t length) {
    return get_integer(header + AT_RECORDS_SUM, 4) == checksum(header + COMMIT_HEADER_SIZE, length);
}

/* Whether a commit of `size` bytes shows a part that never reached the disk. */
static bool partly_unwritten(const char *commit, size_t size) {
    static const char sector[SECTOR_SIZE];
    return commit[size - 1] == 0 || memmem(commit, size, sector, sizeof sector) != NULL;
}

/* Without a valid header, what is left of the file is either a last commit or leftover bytes. It is
 * a commit if the header's length or its checksum still describes it. */
static decode_result classify_bad_header(byte_span rest, uint64_t offset) {
    const char *header = rest.bytes;
    size_t size = rest.length;
    size_t length = size - COMMIT_OVERHEAD;
    if (commit_find(rest, offset) != 0) {
        return DECODE_DAMAGED;
    }
    bool described = get_integer(header, 8) == length || records_match(header, length);
    return described && !partly_unwritten(header, size) ? DECODE_DAMAGED : DECODE_TORN;
}

decode_result commit_check(byte_span rest, uint64_t offset, byte_span *records) {
    const char *header = rest.bytes;
    size_t room = rest.length;
    if (room <= COMMIT_OVERHEAD) {
        return DECODE_TORN;
    }
    if (commit_length(header, offset) == 0) {
        return classify_bad_header(rest, offset);
    }
    if (get_integer(header, 8) > room - COMMIT_OVERHEAD) {
        return DECODE_TORN;
    }
    size_t length = (size_t)get_integer(header, 8);
    size_t size = length + COMMIT_OVERHEAD;
    if (header[size - 1] != END_MARK || !records_match(header, length)) {
        bool torn = partly_unwritten(header, size) && zeros_from(rest, size);
        return torn ? DECODE_TORN : DECODE_DAMAGED;
    }
    *records = (byte_span){header + COMMIT_HEADER_SIZE, length};
    return DECODE_OK;
}

decode_result commit_decode(byte_span file, size_t *offset, byte_span *records) {
    byte_span rest = {file.bytes + *offset, file.length - *offset};
    decode_result result = commit_check(rest, *offset, records);
    *offset += result == DECODE_OK ? records->length + COMMIT_OVERHEAD : 0;
    return result;
}

const char *take_bytes(byte_span *from, size_t size) {
    if (size > from->length) {
        return NULL;
    }
    from->bytes += size;
    from->length -= size;
    return from->bytes - size;
}

bool take_string(byte_span *from, const char **text) {
    *text = take_bytes(from, strnlen(from->bytes, from->length) + 1);
    return *text != NULL;
}

static bool take_pose(byte_span *from, cld_pose *pose) {
    const char *bytes = take_bytes(from, POSE_SIZE);
    if (bytes != NULL) {
        *pose = (cld_pose){get_double(bytes), get_double(bytes + 8), get_double(bytes + 16)};
    }
    return bytes != NULL;
}

bool record_decode(byte_span *records, record *change) {
    const char *letter = take_bytes(records, 1);
    for (size_t type = 0; letter != NULL && type < sizeof layouts / sizeof *layouts; type++) {
        const struct layout *layout = &layouts[type];
        if (layout->letter == *letter) {
            *change = (record){.type = (record_type)type};
            return take_string(records, &change->world) &&
                   (!layout->name || take_string(records, &change->name)) &&
                   (!layout->pose || take_pose(records, &change->pose)) &&
                   (!layout->text || take_string(records, &change->text));
        }
    }
    return false;
}
