/* The entry point of every test program. Programs run from the project's root. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

/* Each program defines this, and adds its tests to the case. */
void add_tests(TCase *tests);

/* An integer from the environment. */
int test_setting(const char *name, int otherwise);

#endif
