/* cmocka, after the headers that it needs. */
#ifndef HEDDLE_TEST_TESTING_H
#define HEDDLE_TEST_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
