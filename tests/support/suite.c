#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

/* Only a hang should reach this, even under sanitizers on a busy machine. */
enum { TIMEOUT_SECONDS = 180 };

int test_setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text != NULL ? (int)strtol(text, NULL, 10) : otherwise;
}

int main(int argc, char **argv) {
    const char *path = argc > 0 ? strstr(argv[0], "/tests/") : NULL;
    Suite *suite = suite_create(path != NULL ? path + strlen("/tests/") : "tests");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
