#include "base/embed.h"
#include "designs.h"
#include "harness.h"

EMBED(lef_text, "tests/fixtures/forms/forms.lef");

static Lef lef;

void fuzz_prepare(void) {
    files_hold(lef_text);
    lef_read(&lef, (const char *[]){"forms.lef"}, 1);
}

void fuzz_one(const Input *input) {
    split_layout(&lef, input, (char[]){(char)('1' + input->size % 3), '\0'});
}
