#include "nn/model.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { BLOCK_VALUES = 1 << 20, MOST_VALUES = 1 << 29 };

static void write_weights(const Weights *weights, Writer *writer) {
    const Tensor *tensor = &weights->tensor;
    record_begin(writer, "weights");
    put_text(writer, "name", weights->name);
    put_integer(writer, "rows", tensor->rows);
    put_integer(writer, "columns", tensor->columns);
    put_flag(writer, "learns", tensor->wants_gradient);
    record_end(writer);
    for (size_t first = 0; first < tensor_size(tensor); first += BLOCK_VALUES) {
        record_begin(writer, "weight_values");
        put_items(writer, "values", COLUMN_F32, tensor->value + first,
                  MIN(BLOCK_VALUES, tensor_size(tensor) - first));
        record_end(writer);
    }
}

void model_write(const Model *model, Writer *writer) {
    record_begin(writer, "model");
    put_text(writer, "architecture", model->architecture);
    record_end(writer);
    for (int32_t i = 0; i < LENGTH(model->properties); i++) {
        const Property *property = &model->properties[i];
        record_begin(writer, "model_property");
        put_text(writer, "name", property->name);
        put_texts(writer, "values", property->values, arrlenu(property->values));
        record_end(writer);
    }
    for (int32_t i = 0; i < LENGTH(model->weights); i++)
        write_weights(model->weights[i], writer);
}

static void read_property(Model *model, const Record *record) {
    const char *name = get_text(record, "name", &model->arena);
    size_t count = 0;
    const char **values = get_texts(record, "values", &model->arena, &count);
    for (size_t i = 0; i < count; i++)
        model_add_value(model, name, values[i]);
}

static void read_seed(Model *model, const Record *history) {
    static const char SETTING[] = "seed=";
    size_t count = 0;
    const char **settings = get_texts(history, "options", &model->arena, &count);
    for (size_t i = 0; i < count; i++)
        if (strncmp(settings[i], SETTING, strlen(SETTING)) == 0)
            model->seed = (int64_t)strtoull(settings[i] + strlen(SETTING), NULL, 10);
}

static bool all_finite(const float *values, size_t count) {
    int faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |= !isfinite(values[i]);
    return !faults;
}

// Skips the records that are no part of a model.
static const Record *next_of_model(Reader *reader) {
    const Record *record = NULL;
    do
        record = reader_next(reader);
    while (record && !record_is(record, "model") && !record_is(record, "model_property") &&
           !record_is(record, "weights") && !record_is(record, "weight_values"));
    return record;
}

static void read_weights(Model *model, Reader *reader, const Record *record) {
    Weights *weights = ARENA_NEW(&model->arena, Weights, 1);
    weights->name = get_text(record, "name", &model->arena);
    arrput(model->weights, weights);
    Tensor *tensor = &weights->tensor;
    tensor->rows = (int32_t)get_integer(record, "rows", 1, MOST_VALUES);
    tensor->columns = (int32_t)get_integer(record, "columns", 0, MOST_VALUES / tensor->rows);
    tensor->wants_gradient = get_flag(record, "learns");
    if (tensor->columns == 0) // as the scaling of a kind of feature that is not read
        tensor->value = values_unset(0);
    for (size_t filled = 0; filled < tensor_size(tensor);) {
        record = next_of_model(reader);
        if (!record || !record_is(record, "weight_values"))
            fail("%s: the weights '%s' are incomplete", model->source, weights->name);
        size_t count = MIN(BLOCK_VALUES, tensor_size(tensor) - filled);
        if (get_column(record, "values", COLUMN_F32).count != count)
            fail("%s: the weights '%s' do not fit their rows and columns", model->source,
                 weights->name);
        if (!filled)
            tensor->value = values_unset(tensor_size(tensor));
        get_items(record, "values", COLUMN_F32, tensor->value + filled, count);
        if (!all_finite(tensor->value + filled, count))
            record_fail(record, "a weight is not a number; train the model again");
        filled += count;
    }
}

static Model *begin_model(const Record *record) {
    Model *model = model_new("", 0);
    model->architecture = get_text(record, "architecture", &model->arena);
    model->source = arena_copy(&model->arena, record->source);
    return model;
}

Model *model_read(Reader *reader) {
    const Record *record = reader_next(reader);
    if (!record)
        fail("the model's stream holds no records; give a file that nntrain wrote");
    const char *source = record->source;
    reader_unread(reader);
    record = next_of_model(reader);
    if (!record || !record_is(record, "model"))
        fail("%s: this stream is not a model; give a file that nntrain wrote", source);
    Model *first = begin_model(record);
    for (Model *model = first; (record = reader_next(reader));) {
        if (record_is(record, "model"))
            model = model->next = begin_model(record);
        else if (record_is(record, "model_property"))
            read_property(model, record);
        else if (record_is(record, "weights"))
            read_weights(model, reader, record);
        else if (record_is(record, "history"))
            read_seed(model, record);
    }
    first->checksum = reader_checksum(reader);
    reader_close(reader);
    return first;
}
