// split-vec and split-vecimg: the networks of Li et al., which score each pair on its own.
#include "nn/batches.h"
#include "nn/dense.h"
#include "nn/rows.h"
#include "split/features/pair_features.h"
#include "split/features/pin_features.h"
#include "split/model/architecture.h"
#include "split/model/image_branch.h"
#include "split/model/inputs.h"
#include "split/model/loss.h"

enum {
    WIDTH = 128,
    MINIBATCH_SINKS = 16, // in one update of the vector branch and the head
    SCORED_LINKS = 384,   // at once, by one thread
};

static Tensor *residual_blocks(Tape *tape, const char *name, int count, Tensor *input) {
    for (int block = 0; block < count; block++) {
        Tensor *hidden = input;
        for (int i = 0; i < 3; i++)
            hidden =
                nn_dense(tape, arena_format(&tape->arena, "%s%d.%d", name, block, i),
                         (Dense){WIDTH, LEAKY_RELU, {hidden}, .residual = i == 2 ? input : NULL});
        input = hidden;
    }
    return input;
}

// What the links look up about their ends.
typedef struct {
    const Graph *graph;
    Tensor *nodes;
    Embedding images; // zero in split-vec
} Pins;

static Pins pins_of(Tape *tape, const Graph *graph) {
    Pins pins = {graph, inputs_of_nodes(tape, graph)};
    if (architecture_of(tape->model)->reads_images)
        pins.images = embed_images(tape, graph);
    return pins;
}

static Tensor *link_logits(Tape *tape, const void *context, Span span) {
    const Pins *pins = context;
    const Graph *graph = pins->graph;
    const int32_t *from = graph->links.from + span.first, *to = graph->links.to + span.first;
    Dense vectors = {WIDTH,
                     LEAKY_RELU,
                     {inputs_of_links(tape, graph, &graph->links, span),
                      nn_gather(tape, pins->nodes, from, span.count),
                      nn_gather(tape, pins->nodes, to, span.count)}};
    Dense joined = {WIDTH,
                    LEAKY_RELU,
                    {residual_blocks(tape, "vector", 4, nn_dense(tape, "vectors", vectors))}};
    if (pins->images.vectors) {
        Dense images = {
            WIDTH,
            LEAKY_RELU,
            {nn_gather(tape, pins->images.vectors, pins->images.from + span.first, span.count),
             nn_gather(tape, pins->images.vectors, pins->images.to + span.first, span.count)}};
        joined.inputs[1] = nn_dense(tape, "images", images);
    }
    Tensor *hidden = residual_blocks(tape, "head", 3, nn_dense(tape, "joined", joined));
    hidden = nn_dense(tape, "narrow", (Dense){32, LEAKY_RELU, {hidden}});
    return nn_dense(tape, "score", (Dense){1, LINEAR, {hidden}});
}

// The fragments' links, as a graph's softmax groups that start from 0.
static Groups groups_of(const Graph *graph, Span fragments, Arena *arena) {
    const int32_t *first = graph->links.first + fragments.first;
    int32_t *shifted = ARENA_NEW(arena, int32_t, fragments.count + 1);
    for (int32_t i = 0; i <= fragments.count; i++)
        shifted[i] = first[i] - first[0];
    return (Groups){fragments.count, shifted};
}

static double minibatch_loss(Tape *tape, const Graph *graph, Span fragments, SplitLoss loss,
                             Tensor *logits) {
    Groups groups = groups_of(graph, fragments, &tape->arena);
    int32_t offset = graph->links.first[fragments.first];
    bool *label = ARENA_NEW(&tape->arena, bool, logits->rows);
    float *weight = ARENA_NEW(&tape->arena, float, logits->rows);
    for (int32_t g = 0; g < groups.count; g++) {
        int32_t first = groups.first[g], end = groups.first[g + 1], true_links = 0;
        for (int32_t i = first; i < end; i++)
            true_links += label[i] = link_is_true(graph, &graph->links, offset + i);
        for (int32_t i = first; counts_in_loss(&graph->fragments[fragments.first + g]) && i < end;
             i++)
            weight[i] = loss == LOSS_TWO_CLASS ? 1 / (float)(end - first)
                                               : (float)label[i] / (float)MAX(true_links, 1);
    }
    return loss == LOSS_TWO_CLASS
               ? two_class_loss(logits, label, weight, 1.0F / MINIBATCH_SINKS)
               : softmax_loss(logits, groups, weight, NULL, 1.0F / MINIBATCH_SINKS);
}

static Span next_minibatch(const Graph *graph, int32_t first) {
    int32_t end = first;
    for (int32_t sinks = 0; sinks < MINIBATCH_SINKS && end < LENGTH(graph->fragments); end++)
        sinks += graph->links.first[end + 1] > graph->links.first[end];
    return (Span){first, end - first};
}

// Images cost far more than vectors. So a window's pins are embedded once, the rest of the network
// takes many small steps on them, and the image branch then takes one on all that it has gathered.
static double learn(Trainer *trainer, const Graph *graph) {
    Tape image_tape = tape_open(trainer->model, TAPE_TRAINING);
    image_tape.random = trainer->random;
    Pins pins = pins_of(&image_tape, graph);
    double loss = 0;
    for (Span minibatch = next_minibatch(graph, 0); minibatch.count > 0;
         minibatch = next_minibatch(graph, minibatch.first + minibatch.count)) {
        Span links = links_of(&graph->links, minibatch);
        if (links.count == 0)
            continue;
        Tape tape = tape_open(trainer->model, TAPE_TRAINING);
        Tensor *logits = link_logits(&tape, &pins, links);
        loss += minibatch_loss(&tape, graph, minibatch, trainer->loss, logits);
        tape_backward(&tape);
        if (links.first + links.count == graph->links.count)
            tape_backward(&image_tape);
        adam_step(&trainer->adam, trainer->model, trainer->rate);
        tape_close(&tape);
    }
    tape_close(&image_tape);
    return loss * MINIBATCH_SINKS / graph_query_count(graph);
}

static Belief predict(Model *model, const Graph *graph) {
    const Links *links = &graph->links;
    Tape tape = tape_open(model, TAPE_SCORING);
    Pins pins = pins_of(&tape, graph);
    Tensor *logits =
        nn_in_batches(&tape, (Batches){link_logits, &pins, links->count, 1, 1, SCORED_LINKS});
    Belief belief = {links_new(graph, links->count), NEW(float, links->count)};
    for (int32_t l = 0; l < links->count; l++)
        links_add(&belief.links, graph, links->from[l], links->to[l], links->pair[l]);
    links_finish(&belief.links, graph);
    softmax(logits->value, link_groups(graph, links, false), belief.probability);
    tape_close(&tape);
    return belief;
}

// The paper's rate falls by 0.7 every ten epochs, and so would end a short run at full height.
static double schedule(double rate, double epoch, int epochs) {
    return one_cycle_rate(rate, epoch / epochs);
}

static const char *const PAIR_NAMES[] = {SIGNED_PAIR_FEATURES(AS_TEXT) DISTANCE_FEATURES(AS_TEXT)
                                             NULL};
static const char *const PIN_NAMES[] = {PAPER_PIN_FEATURES(AS_TEXT) NULL};

static const char *const PAIR_WEIGHTS[] = {"vectors.0", NULL};
static const char *const PIN_WEIGHTS[] = {"vectors.1", "vectors.2", NULL};

#define PAPERS_NETWORK                                                                          \
    .pair_features = PAIR_NAMES, .pin_features = PIN_NAMES, .pair_weights = PAIR_WEIGHTS,       \
    .pin_weights = PIN_WEIGHTS, .is_pairwise = true, .epochs = 15, .rate = 5e-4, .window = 128, \
    .most_windows = 3, .schedule = schedule, .train_step = learn, .predict = predict

const Architecture SPLIT_VEC = {"split-vec", PAPERS_NETWORK};
const Architecture SPLIT_VECIMG = {"split-vecimg", PAPERS_NETWORK, .reads_images = true};
