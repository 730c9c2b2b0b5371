#include "base/provenance.h"

#include <zlib.h>

static Provenance current = {.tool = "fabveil"};

const Provenance *provenance(void) {
    return &current;
}

void provenance_set_tool(const char *name) {
    current.tool = name;
}

void provenance_add_setting(const char *name, const char *value) {
    const char *setting = arena_format(&current.arena, "%s=%s", name, value);
    arrput(current.settings, setting);
}

const char *provenance_add_input(const void *bytes, size_t size) {
    unsigned long checksum = crc32_z(0, bytes, size);
    const char *input = NULL;
#pragma omp critical(provenance)
    {
        input = arena_format(&current.arena, "%08lx:%zu", checksum, size);
        arrput(current.inputs, input);
        SORT(current.inputs, compare_texts);
    }
    return input;
}

void provenance_forget_inputs(void) {
    arrfree(current.inputs);
}
