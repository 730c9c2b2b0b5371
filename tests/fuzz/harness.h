// What libFuzzer's targets share. Each *_fuzz.c defines fuzz_one(), in which fail() is no finding.
#ifndef FABVEIL_TESTS_FUZZ_HARNESS_H
#define FABVEIL_TESTS_FUZZ_HARNESS_H

#include "base/input.h"

// The input is also what stdin and every file hold, so that no real file is ever opened.
// Nothing that is allocated here may be kept for a later call.
void fuzz_one(const Input *input);

// Runs once, before the first input. A target need not define it.
void fuzz_prepare(void) __attribute__((weak));

// Makes every file hold this text, until the next input.
void files_hold(const char *text);

#endif
