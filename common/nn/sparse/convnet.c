#include "nn/sparse/convnet.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "nn/image/windows.h"

enum { MOST_CHANNELS = 4096, LARGEST_WINDOW = 15, MOST_LAYER_VALUES = 1 << 28 };

// Reads one word of the text, and where it ends.
typedef struct {
    const char *text, *word, *next;
} Cursor;

static _Noreturn void fail_word(const Cursor *cursor, const char *problem) {
    fail("network '%s': '%.*s' %s; see NETWORKS in nntrain(1)", cursor->text,
         (int)strcspn(cursor->word, ", "), cursor->word, problem);
}

static bool take(Cursor *cursor, const char *prefix) {
    bool found = strncmp(cursor->next, prefix, strlen(prefix)) == 0;
    cursor->next += found ? strlen(prefix) : 0;
    return found;
}

static int32_t take_count(Cursor *cursor, int32_t most) {
    char *end = NULL;
    long count = isdigit((unsigned char)*cursor->next) ? strtol(cursor->next, &end, 10) : 0;
    if (count < 1 || count > most)
        fail_word(cursor, most == MOST_CHANNELS ? "needs a width from 1 to 4096"
                                                : "needs a window from 1 to 15");
    cursor->next = end;
    return (int32_t)count;
}

static void add_layer(Convnet *net, const Cursor *cursor, NetLayer layer) {
    const NetLayer *input = &net->layers[net->count - 1];
    if (net->count == CONVNET_LAYER_LIMIT)
        fail_word(cursor, "makes more than 30 layers");
    if (layer.kind != NET_DENSE && input->kind == NET_DENSE)
        fail_word(cursor, "follows a dense layer");
    int64_t depth = (int64_t)input->channels * input->width * input->height;
    layer.width = layer.height = 1;
    if (layer.kind != NET_DENSE) {
        layer.width = slide_positions((Slide){layer.size, layer.stride}, input->width);
        layer.height = slide_positions((Slide){layer.size, layer.stride}, input->height);
        if (layer.width == 0 || layer.height == 0)
            fail_word(cursor, "has a window larger than what is left of the image");
        layer.field = input->field + (layer.size - 1) * input->step;
        layer.step = input->step * layer.stride;
        depth = MAX(input->channels * layer.size * layer.size, layer.width * layer.height);
    }
    if (depth * layer.channels > MOST_LAYER_VALUES)
        fail_word(cursor, "leads to a layer of more than 268 million weights or values");
    if (layer.kind == NET_DENSE && !net->head)
        net->head = net->count;
    snprintf(layer.name, sizeof layer.name, "layer%d", net->count);
    net->layers[net->count++] = layer;
}

static void read_word(Convnet *net, Cursor *cursor) {
    NetLayer *last = &net->layers[net->count - 1];
    if (take(cursor, "conv")) {
        int32_t filters = take_count(cursor, MOST_CHANNELS);
        int32_t size = take(cursor, "x") ? take_count(cursor, LARGEST_WINDOW) : 3;
        add_layer(net, cursor, (NetLayer){NET_CONVOLUTION, size, 1, .channels = filters});
    } else if (take(cursor, "pool")) {
        int32_t size = take_count(cursor, LARGEST_WINDOW);
        add_layer(net, cursor, (NetLayer){NET_POOL, size, size, .channels = last->channels});
    } else if (take(cursor, "fc")) {
        add_layer(net, cursor,
                  (NetLayer){NET_DENSE, .channels = take_count(cursor, MOST_CHANNELS)});
    } else if (take(cursor, "drop")) {
        char *end = NULL;
        bool repeated = last->dropout > 0;
        last->dropout = strtof(cursor->next, &end);
        if (repeated || !(last->dropout > 0 && last->dropout <= 0.99F))
            fail_word(cursor, "needs a layer of its own and a rate above 0, up to 0.99");
        cursor->next = end;
    }
    if (*cursor->next && !strchr(", ", *cursor->next))
        fail_word(cursor,
                  "is neither a layer (convN, convNxK, poolK, dropR, fcN) nor a known network");
}

// After the first pooling nearly every patch is distinct, and after dropout all are.
static int32_t find_stem(const Convnet *net) {
    int32_t stem = 0;
    while (stem + 1 < net->head && net->layers[stem].kind != NET_POOL &&
           net->layers[stem].dropout == 0 && net->layers[stem + 1].field <= PATCH_SIDE_LIMIT)
        stem++;
    return stem;
}

Convnet convnet_parse(const char *text, ConvnetShape shape) {
    Convnet net = {{{NET_INPUT, 1, 1, shape.width, shape.height, shape.planes, 1, 1}}, 1};
    Cursor cursor = {text, text, text};
    while (*(cursor.next += strspn(cursor.next, ", "))) {
        cursor.word = cursor.next;
        read_word(&net, &cursor);
    }
    add_layer(&net, &cursor, (NetLayer){NET_DENSE, .channels = shape.classes});
    net.stem = find_stem(&net);
    return net;
}

static void find_weights(NetLayer *layer, Model *model) {
    const NetLayer *input = layer - 1;
    bool dense = layer->kind == NET_DENSE;
    int32_t taps = dense ? input->width * input->height : layer->size * layer->size;
    const char *name = dense ? arena_format(&model->arena, "%s.0", layer->name) : layer->name;
    layer->weights = model_weights(model, name, taps * input->channels, layer->channels, 0);
    name = arena_format(&model->arena, "%s.bias", layer->name);
    layer->bias = model_weights(model, name, 1, layer->channels, 0);
    for (int32_t c = 0; !dense && c < layer->channels; c++)
        if (layer->bias->value[c] > 0)
            fail("%s: '%s' is above zero, which nntrain never allows; train the model again",
                 model->source, name);
}

void convnet_attach(Convnet *net, Model *model) {
    Tape tape = tape_open(model, TAPE_SCORING);
    convnet_forward(&tape, net, NULL, 0);
    tape_close(&tape);
    for (NetLayer *layer = net->layers + 1; layer < net->layers + net->count; layer++)
        if (layer->kind != NET_POOL)
            find_weights(layer, model);
}

void convnet_cap_biases(const Convnet *net) {
    for (const NetLayer *layer = net->layers; layer < net->layers + net->head; layer++)
        for (int32_t c = 0; layer->kind == NET_CONVOLUTION && c < layer->channels; c++)
            layer->bias->value[c] = MIN(layer->bias->value[c], 0);
}

Rect convnet_reach(const NetLayer *layer, Rect inputs) {
    int32_t back = layer->size - layer->stride, stride = layer->stride;
    Rect outputs = {MAX(0, inputs.x0 - back) / stride, MAX(0, inputs.y0 - back) / stride,
                    MIN(layer->width, (inputs.x1 + stride - 1) / stride),
                    MIN(layer->height, (inputs.y1 + stride - 1) / stride)};
    return outputs.x0 < outputs.x1 && outputs.y0 < outputs.y1 ? outputs : (Rect){0};
}

Rect convnet_stem_reach(const Convnet *net, Rect pixels) {
    for (int32_t i = 0; i <= net->stem; i++)
        pixels = convnet_reach(&net->layers[i], pixels);
    return pixels;
}

Rect picture_bounds(const Bitmap *planes, int32_t count) {
    Rect bounds = {0};
    for (int32_t i = 0; i < count; i++) {
        Rect more = bitmap_bounds(&planes[i]);
        if (more.x0 < more.x1)
            bounds = bounds.x0 < bounds.x1 ? rect_hull(bounds, more) : more;
    }
    return bounds;
}
