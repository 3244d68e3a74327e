/* Each tests/unit/<topic>_test.c defines test_suite() and becomes a program of its own. It runs
 * from the top of the source tree, in UTC and a UTF-8 locale, with each test in a child process. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>

Suite *test_suite(void);

/* A suite of the given tests: return SUITE_OF("json", parses_numbers, refuses_deep_nesting); */
#define SUITE_OF(name, ...) unit_suite(name, (const TTest *const[]){__VA_ARGS__, NULL})
Suite *unit_suite(const char *name, const TTest *const *tests);

#endif
