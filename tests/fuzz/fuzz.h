/* One libFuzzer program holds every target, and `--target=NAME` chooses. A target aborts when
 * a check fails. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "server/store/format.h"
#include "tests/support/files.h"

/* While `confined`, the only folder whose files can be opened. */
extern file_path sandbox;
extern bool confined;

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* Takes the input up to the next `separator`, or to its end, and steps over the separator. */
byte_span fuzz_split(byte_span *input, char separator);

/* A copy with a NUL and not a byte more after it, so that reading further is caught. */
char *fuzz_copy(byte_span text);

void fuzz_request(byte_span input);
void fuzz_json(byte_span input);
void fuzz_collider(byte_span input);
void fuzz_tiled_json(byte_span input);
void fuzz_tiled_xml(byte_span input);
void fuzz_ldtk(byte_span input);
void fuzz_geojson(byte_span input);
void fuzz_png(byte_span input);
void fuzz_journal(byte_span input);
void fuzz_recording(byte_span input);

#endif
