/* The transcripts in cases/. A line that begins "## " starts a case, with a daemon of its own. */
#include <glob.h>

#include "tests/protocol/transcript.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static glob_t files;

START_TEST(transcript_holds) {
    transcript script = {.path = files.gl_pathv[_i]};
    char *rest = strdupa(scratch_read(script.path));
    while (rest != NULL) {
        char *line = strsep(&rest, "\n");
        script.line++;
        if (strncmp(line, "## ", 3) == 0) {
            transcript_finish(&script);
        }
        transcript_play(&script, line);
    }
    ck_assert_msg(script.reply != NULL, "%s has no request", script.path);
    transcript_finish(&script);
}
END_TEST

START_TEST(there_are_transcripts) {
    ck_assert_uint_gt(files.gl_pathc, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, there_are_transcripts);
    if (glob("tests/protocol/cases/*.txt", 0, NULL, &files) == 0) {
        tcase_add_loop_test(tests, transcript_holds, 0, (int)files.gl_pathc);
    }
}
