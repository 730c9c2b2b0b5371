#include "data/models.h"

#include <string.h>

#include "base/embed.h"
#include "base/provenance.h"

EMBED(split_model, "common/data/split.model");

Model *model_open(const char *path) {
    if (strcmp(path, "-") == 0)
        fail_usage("stdin carries the records; give the model as a file");
    if (strcmp(path, BUILT_IN_MODEL) != 0)
        return model_read(reader_open(path));
    size_t size = EMBEDDED_SIZE(split_model);
    Model *model = model_read(reader_from_memory("the built-in model", split_model, size));
    model->checksum = provenance_add_input(split_model, size);
    return model;
}
