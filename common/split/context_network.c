// split-context: a small network screens the many pairs, and the survivors then argue over several
// rounds. Each round sees what all the others' beliefs imply, and updates links and nodes in turn.
#include <math.h>

#include "nn/dense.h"
#include "nn/rows.h"
#include "split/architecture.h"
#include "split/feedback.h"
#include "split/inputs.h"
#include "split/knob.h"
#include "split/pair_features.h"
#include "split/pin_features.h"
#include "split/targets.h"

#define WIDTH ((int)KNOB(W, 32))
#define ROUNDS ((int)KNOB(R, 4))
#define KEPT ((int)KNOB(K, 16))
enum { SCREEN_WIDTH = 16, KEPT_A_NODE = 4, SCREEN_BLOCK = 1 << 15 };
#define SAME_NET_WEIGHT ((float)KNOB(SN, 0.3))

// Nodes that share a fragment or a cell, for taking their mean.
typedef struct {
    int32_t *index;
    float *share;
    int32_t count;
} Grouping;

typedef struct {
    Tape tape;
    const Graph *graph;
    float loss_scale; // 0 when only scoring
    double loss;      // of the last round
    Grouping by_fragment, by_cell;
    Tensor *nodes, *links; // the states
    Belief belief;
    float *same_net;
} Network;

static Grouping grouping_of(Network *network, bool by_cell) {
    const Graph *graph = network->graph;
    int32_t nodes = LENGTH(graph->nodes);
    Grouping grouping = {ARENA_NEW(&network->tape.arena, int32_t, nodes),
                         ARENA_NEW(&network->tape.arena, float, nodes),
                         by_cell ? graph->cell_count : LENGTH(graph->fragments)};
    int32_t *size = NEW(int32_t, grouping.count);
    for (int32_t n = 0; n < nodes; n++)
        size[grouping.index[n] = by_cell ? graph->nodes[n].cell : graph->nodes[n].fragment]++;
    for (int32_t n = 0; n < nodes; n++)
        grouping.share[n] = 1 / (float)size[grouping.index[n]];
    free(size);
    return grouping;
}

static Tensor *layer(Network *network, int round, const char *name, Dense dense) {
    return nn_dense(&network->tape, arena_format(&network->tape.arena, "%s%d", name, round), dense);
}

// As layer(), for inputs that nothing else reads.
static Tensor *last_layer_of(Network *network, int round, const char *name, Dense dense) {
    Tensor *output = layer(network, round, name, dense);
    for (int i = 0; i < DENSE_INPUTS && dense.inputs[i]; i++)
        tape_release(&network->tape, dense.inputs[i]);
    for (int i = 0; i < DENSE_LOOKUPS && dense.lookups[i].table; i++)
        tape_release(&network->tape, dense.lookups[i].table);
    if (dense.residual)
        tape_release(&network->tape, dense.residual);
    return output;
}

// Sets the belief from the logits of its links, and learns from it if training.
static void conclude(Network *network, Belief *belief, Tensor *logits, float weight) {
    softmax(logits->value, link_groups(network->graph, &belief->links, true), belief->probability);
    if (network->loss_scale > 0)
        network->loss =
            chain_loss(network->graph, belief, logits, weight * network->loss_scale) / weight;
}

static Tensor *screen_span(Network *network, Tensor *as_asker, Tensor *as_target, Span span) {
    const Links *links = &network->graph->links;
    Tensor *inputs = inputs_of_links(&network->tape, network->graph, links, span);
    Dense dense = {SCREEN_WIDTH,
                   RELU,
                   {inputs},
                   {{as_asker, links->from + span.first}, {as_target, links->to + span.first}}};
    Tensor *hidden = layer(network, 0, "screen", dense);
    tape_release(&network->tape, inputs);
    return last_layer_of(network, 0, "screen_logit", (Dense){1, LINEAR, {hidden}});
}

// A score for each of the graph's links. Scoring goes block by block, to bound memory.
static float *screen(Network *network) {
    const Links *links = &network->graph->links;
    Dense project = {SCREEN_WIDTH, LINEAR, {network->nodes}};
    Tensor *as_asker = layer(network, 0, "screen_asker", project);
    Tensor *as_target = layer(network, 0, "screen_target", project);
    Belief wide = {*links, NEW(float, links->count)};
    if (network->loss_scale > 0) {
        conclude(network, &wide, screen_span(network, as_asker, as_target, (Span){0, links->count}),
                 0.5F);
        return wide.probability;
    }
    for (int32_t first = 0; first < links->count; first += SCREEN_BLOCK) {
        Span span = {first, MIN(SCREEN_BLOCK, links->count - first)};
        Tensor *logits = screen_span(network, as_asker, as_target, span);
        for (int32_t i = 0; i < span.count; i++)
            wide.probability[first + i] = logits->value[i];
        tape_release(&network->tape, logits);
    }
    return wide.probability;
}

#include "base/threads.h"
VECTORISED static int32_t rank_of(const float *scores, int32_t count, int32_t index) {
    int32_t rank = 0;
    for (int32_t i = 0; i < count; i++)
        rank += (scores[i] > scores[index]) | ((scores[i] == scores[index]) & (i < index));
    return rank;
}

static Links best_links(const Graph *graph, const float *scores) {
    const Links *all = &graph->links;
    Links kept =
        links_new(graph, KEPT * LENGTH(graph->fragments) + KEPT_A_NODE * LENGTH(graph->nodes));
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        int32_t first = all->first[f], count = all->first[f + 1] - first;
        int32_t quota = KEPT + KEPT_A_NODE * graph->fragments[f].nodes.count;
        for (int32_t l = first; l < first + count; l++)
            if (rank_of(scores + first, count, l - first) < quota)
                links_add(&kept, graph, all->from[l], all->to[l], all->pair[l]);
    }
    links_finish(&kept, graph);
    return kept;
}

static Lookup mean_of(Network *network, int round, const char *name, const Grouping *grouping) {
    Tensor *means =
        nn_pool(&network->tape, network->nodes, grouping->index, grouping->share, grouping->count);
    return (Lookup){last_layer_of(network, round, name, (Dense){WIDTH, LINEAR, {means}}),
                    grouping->index};
}

static void update_nodes(Network *network, int round, Dense evidence) {
    evidence.lookups[0] = mean_of(network, round, "fragment", &network->by_fragment);
    evidence.lookups[1] = mean_of(network, round, "cell", &network->by_cell);
    Tensor *hidden = layer(network, round, "node_hidden", evidence);
    network->nodes = last_layer_of(network, round, "node",
                                   (Dense){WIDTH, LINEAR, {hidden}, .residual = network->nodes});
}

static void update_links(Network *network, int round, Tensor *evidence) {
    const Links *links = &network->belief.links;
    Dense project = {WIDTH, LINEAR, {network->nodes}};
    Dense dense = {WIDTH,
                   RELU,
                   {evidence, network->links},
                   {{layer(network, round, "asker", project), links->from},
                    {layer(network, round, "target", project), links->to}}};
    Tensor *hidden = layer(network, round, "link_hidden", dense);
    tape_release(&network->tape, evidence);
    network->links = last_layer_of(network, round, "link",
                                   (Dense){WIDTH, LINEAR, {hidden}, .residual = network->links});
}

static void judge_links(Network *network, int round) {
    Dense head = {1, LINEAR, {network->links}};
    bool is_last = round == ROUNDS - 1;
    conclude(network, &network->belief, layer(network, round, "feeds", head),
             is_last ? 1 : KNOB(EARLY, 0.5));
    if (is_last)
        return;
    Tensor *same_net = layer(network, round, "same_net", head);
    for (int32_t l = 0; l < same_net->rows; l++)
        network->same_net[l] = sigmoid(same_net->value[l]);
    if (network->loss_scale > 0)
        same_net_loss(network->graph, &network->belief.links, same_net,
                      SAME_NET_WEIGHT * network->loss_scale);
}

static void next_round(Network *network, int round) {
    Tape *tape = &network->tape;
    const Links *links = &network->belief.links;
    Feedback feedback = feedback_of(tape, network->graph, &network->belief, network->same_net,
                                    random_fork(tape->random, (uint64_t)round));
    // The backward pass needs this round's shares after the belief has moved on.
    float *share = ARENA_NEW(&tape->arena, float, links->count);
    for (int32_t l = 0; l < links->count; l++)
        share[l] = network->belief.probability[l];
    Tensor *asks = nn_pool(tape, network->links, links->from, share, network->nodes->rows);
    Tensor *asked = nn_pool(tape, network->links, links->to, share, network->nodes->rows);
    update_nodes(network, round,
                 (Dense){WIDTH, RELU, {network->nodes, asks, asked, feedback.of_nodes}});
    update_links(network, round, feedback.of_links);
    judge_links(network, round);
}

static void run(Network *network) {
    const Graph *graph = network->graph;
    Tape *tape = &network->tape;
    network->by_fragment = grouping_of(network, false);
    network->by_cell = grouping_of(network, true);
    network->nodes =
        last_layer_of(network, 0, "embed", (Dense){WIDTH, RELU, {inputs_of_nodes(tape, graph)}});
    update_nodes(network, 0, (Dense){WIDTH, RELU, {network->nodes}});

    float *scores = screen(network);
    Links links = best_links(graph, scores);
    free(scores);
    network->belief = (Belief){links, NEW(float, links.count)};
    network->same_net = ARENA_NEW(&tape->arena, float, links.count);
    update_links(network, 0, inputs_of_links(tape, graph, &links, (Span){0, links.count}));
    judge_links(network, 0);
    for (int round = 1; round < ROUNDS; round++)
        next_round(network, round);
}

static double learn(Learner *learner, const Graph *graph) {
    // A small design counts for less than a full window, but for more than its share.
    float askers = (float)graph_askers(graph);
    Network network = {tape_open(learner->model, TAPE_TRAINING), graph, 1 / sqrtf(askers * 1000)};
    network.tape.random = learner->random;
    run(&network);
    tape_backward(&network.tape);
    adam_step(&learner->adam, learner->model, learner->rate);
    belief_free(&network.belief);
    tape_close(&network.tape);
    return network.loss / network.loss_scale / askers;
}

static Belief believe(Model *model, const Graph *graph) {
    Network network = {tape_open(model, TAPE_SCORING), graph};
    run(&network);
    tape_close(&network.tape);
    return network.belief;
}

static double schedule(double rate, double epoch, int epochs) {
    return one_cycle_rate(rate, epoch / epochs);
}

const Architecture SPLIT_CONTEXT = {
    .name = "split-context",
    .pair_features = (const char *const[]){CONTEXT_PAIR_FEATURES(AS_TEXT) NULL},
    .pin_features = (const char *const[]){PIN_FEATURES(AS_TEXT) NULL},
    .epochs = 40,
    .rate = 5e-3,
    .decay = 0.1F,
    .window = 1500,
    .most_windows = 6,
    .schedule = schedule,
    .learn = learn,
    .believe = believe,
};
