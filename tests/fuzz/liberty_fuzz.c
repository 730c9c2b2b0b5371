#include "captive/library/classes.h"
#include "harness.h"

void fuzz_one(const Input *input) {
    Liberty liberty;
    liberty_read(&liberty, &input->name, 1);
    Library library = {0};
    foreach (cell, liberty.cells) {
        liberty_pin(cell, "D[2]");
        arrput(library.cells, ((Cell){cell->name, "", ""}));
    }
    classify_by_function(&library, &liberty);
    library_free(&library);
    liberty_free(&liberty);
}
