#include "nn/model.h"

#include <string.h>

Model *model_new(const char *architecture, uint64_t seed) {
    Model *model = NEW(Model, 1);
    model->architecture = arena_copy(&model->arena, architecture);
    model->seed = -1;
    model->random = random_from_seed(seed);
    return model;
}

static void free_one(Model *model) {
    for (int32_t i = 0; i < LENGTH(model->weights); i++)
        tensor_clear(&model->weights[i]->tensor);
    for (int32_t i = 0; i < LENGTH(model->properties); i++)
        arrfree(model->properties[i].values);
    arrfree(model->weights);
    arrfree(model->properties);
    arena_free(&model->arena);
    free(model);
}

void model_free(Model *model) {
    for (Model *next = NULL; model; model = next) {
        next = model->next;
        free_one(model);
    }
}

// The sum of four uniform numbers, which takes a tenth of the time of random_normal().
static float nearly_normal(Random *random) {
    uint64_t bits = random_bits(random);
    int32_t sum =
        (int16_t)bits + (int16_t)(bits >> 16) + (int16_t)(bits >> 32) + (int16_t)(bits >> 48);
    return (float)sum * (1.7320508F / (1 << 16));
}

static Tensor *create_weights(Model *model, const char *name, int32_t rows, int32_t columns,
                              float deviation) {
    Weights *weights = ARENA_NEW(&model->arena, Weights, 1);
    weights->name = arena_copy(&model->arena, name);
    arrput(model->weights, weights);
    Tensor *tensor = &weights->tensor;
    *tensor = (Tensor){.rows = rows, .columns = columns, .wants_gradient = true};
    tensor->value = values_new(tensor_size(tensor));
    Random random = random_fork_named(model->random, name);
    for (size_t i = 0; deviation > 0 && i < tensor_size(tensor); i++)
        tensor->value[i] = deviation * nearly_normal(&random);
    return tensor;
}

Tensor *model_weights(Model *model, const char *name, int32_t rows, int32_t columns,
                      float deviation) {
    for (int32_t i = 0; i < LENGTH(model->weights); i++) {
        Tensor *tensor = &model->weights[i]->tensor;
        if (strcmp(model->weights[i]->name, name) == 0 && tensor->rows == rows &&
            tensor->columns == columns)
            return tensor;
    }
    if (model->source)
        fail("%s: the model has no %d x %d weights '%s'; train it again", model->source, rows,
             columns, name);
    return create_weights(model, name, rows, columns, deviation);
}

Model *model_replica(const Model *model) {
    Model *replica = model_new(model->architecture, 0);
    for (int32_t i = 0; i < LENGTH(model->weights); i++) {
        Weights *weights = ARENA_NEW(&replica->arena, Weights, 1);
        *weights = *model->weights[i];
        weights->tensor.gradient = NULL;
        weights->tensor.touched = NULL;
        arrput(replica->weights, weights);
    }
    return replica;
}

void model_join_replica(Model *model, Model *replica) {
    for (int32_t i = 0; i < LENGTH(replica->weights); i++) {
        Tensor *tensor = &replica->weights[i]->tensor;
        if (tensor->gradient)
            tensor_add_gradient(&model->weights[i]->tensor, tensor->gradient);
        tensor->value = NULL;
    }
    model_free(replica);
}

void model_insert_row(Model *model, const char *name, int32_t row) {
    for (int32_t i = 0; i < LENGTH(model->weights); i++) {
        Tensor *tensor = &model->weights[i]->tensor;
        if (strcmp(model->weights[i]->name, name) != 0 || tensor->rows < row)
            continue;
        size_t width = (size_t)tensor->columns, before = row * width;
        float *values = values_new(tensor_size(tensor) + width);
        memcpy(values, tensor->value, before * sizeof(float));
        memcpy(values + before + width, tensor->value + before,
               (tensor_size(tensor) - before) * sizeof(float));
        tensor_clear(tensor);
        tensor->value = values;
        tensor->rows++;
    }
}

size_t model_weight_count(const Model *model) {
    size_t count = 0;
    for (int32_t i = 0; i < LENGTH(model->weights); i++)
        if (model->weights[i]->tensor.wants_gradient)
            count += tensor_size(&model->weights[i]->tensor);
    return count;
}

static Property *find_property(const Model *model, const char *name) {
    for (int32_t i = 0; i < LENGTH(model->properties); i++)
        if (strcmp(model->properties[i].name, name) == 0)
            return &model->properties[i];
    return NULL;
}

void model_add_value(Model *model, const char *property, const char *value) {
    Property *found = find_property(model, property);
    if (!found) {
        found = arraddnptr(model->properties, 1);
        *found = (Property){.name = arena_copy(&model->arena, property)};
    }
    const char *copy = arena_copy(&model->arena, value);
    arrput(found->values, copy);
}

void model_forget(Model *model, const char *property) {
    for (int32_t i = LENGTH(model->properties) - 1; i >= 0; i--)
        if (strcmp(model->properties[i].name, property) == 0) {
            arrfree(model->properties[i].values);
            arrdel(model->properties, i);
        }
}

const char **model_values(const Model *model, const char *property) {
    const Property *found = find_property(model, property);
    return found ? found->values : NULL;
}

bool model_has_value(const Model *model, const char *property, const char *value) {
    const char **values = model_values(model, property);
    for (int32_t i = 0; i < LENGTH(values); i++)
        if (strcmp(values[i], value) == 0)
            return true;
    return false;
}
