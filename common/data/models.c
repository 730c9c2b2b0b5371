#include "data/models.h"

#include <string.h>

#include "base/embed.h"
#include "base/provenance.h"

EMBED_JOINED(split_model, "common/data/split.model", defended_model, "common/data/defended.model");
EMBED(no_benchmarks_model, "common/data/no-benchmarks.model");

static Model *read_linked(const char *bytes, size_t size) {
    Model *model = model_read(reader_from_memory("the built-in model", bytes, size));
    model->checksum = provenance_add_input(bytes, size);
    return model;
}

Model *model_open(const char *path) {
    if (strcmp(path, "-") == 0)
        fail_usage("stdin carries the records; give the model as a file");
    if (strcmp(path, BUILT_IN_MODEL) == 0)
        return read_linked(split_model, EMBEDDED_SIZE(split_model));
    if (strcmp(path, BUILT_IN_MODEL "-no-benchmarks") == 0)
        return read_linked(no_benchmarks_model, EMBEDDED_SIZE(no_benchmarks_model));
    if (strcmp(path, BUILT_IN_MODEL "-defended") == 0)
        return read_linked(defended_model, EMBEDDED_SIZE(defended_model));
    return model_read(reader_open(path));
}
