#include "base/embed.h"
#include "designs.h"
#include "harness.h"

EMBED(def_text, "tests/fixtures/forms/forms.def");

void fuzz_one(const Input *input) {
    Lef lef;
    lef_read(&lef, (const char *[]){"forms.lef"}, 1);
    split_layout(&lef, &(Input){"forms.def", (char *)def_text, EMBEDDED_SIZE(def_text)},
                 input->size % 2 ? "1" : "2");
    lef_free(&lef);
}
