// What every cmocka test includes.
#ifndef FABVEIL_TESTS_UNIT_H
#define FABVEIL_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail // cmocka's macro would hide the library's function
#undef fail_msg

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
