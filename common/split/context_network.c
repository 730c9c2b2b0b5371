// split-context: a small network screens the many pairs, and the survivors then argue over several
// rounds. Each round sees what all the others' beliefs imply, and updates links and nodes in turn.
#include <math.h>
#include <string.h>

#include "nn/dense.h"
#include "nn/dropout.h"
#include "nn/rows.h"
#include "split/architecture.h"
#include "split/feedback.h"
#include "split/inputs.h"
#include "split/pair_features.h"
#include "split/pin_features.h"
#include "split/screen.h"
#include "split/targets.h"

enum { WIDTH = 32, ROUNDS = 4 };

// Of the losses, against that of the last round's belief.
static const float EARLY_WEIGHT = 0.5F, SAME_NET_WEIGHT = 0.3F;
// At the greatest scarcity of training data.
static const float NODE_DROPOUT = 0.3F, LINK_DROPOUT = 0.1F;

// Nodes that share a fragment or a cell, for taking their mean.
typedef struct {
    int32_t *index;
    float *share;
    int32_t count;
} Grouping;

typedef struct {
    Tape tape;
    const Graph *graph;
    float loss_scale, scarcity; // when training
    double loss;                // of the last round
    Grouping by_fragment, by_cell;
    Tensor *nodes, *links; // the states
    Belief belief;
    float *same_net;
    int32_t *reverse;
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
    tape_release(&network->tape, dense.lookups[0].table);
    tape_release(&network->tape, dense.lookups[1].table);
    network->links = last_layer_of(network, round, "link",
                                   (Dense){WIDTH, LINEAR, {hidden}, .residual = network->links});
}

static void judge_links(Network *network, int round) {
    const Graph *graph = network->graph;
    Belief *belief = &network->belief;
    bool learns = network->tape.mode == TAPE_TRAINING, is_last = round == ROUNDS - 1;
    Dense head = {1, LINEAR, {network->links}};
    Tensor *feeds = layer(network, round, "feeds", head);
    softmax(feeds->value, link_groups(graph, &belief->links, true), belief->probability);
    if (learns)
        network->loss =
            chain_loss(graph, belief, feeds, network->loss_scale * (is_last ? 1 : EARLY_WEIGHT));
    if (is_last)
        return;
    Tensor *same_net = layer(network, round, "same_net", head);
#pragma omp parallel for if (same_net->rows > 1 << 14)
    for (int32_t l = 0; l < same_net->rows; l++)
        network->same_net[l] = sigmoid(same_net->value[l]);
    if (learns)
        same_net_loss(graph, &belief->links, same_net, network->loss_scale * SAME_NET_WEIGHT);
}

static void first_round(Network *network) {
    const Graph *graph = network->graph;
    Tape *tape = &network->tape;
    Tensor *features =
        nn_dropout(tape, inputs_of_nodes(tape, graph), NODE_DROPOUT * network->scarcity);
    network->nodes = last_layer_of(network, 0, "embed", (Dense){WIDTH, RELU, {features}});
    update_nodes(network, 0, (Dense){WIDTH, RELU, {network->nodes}});

    Links links = screen_links(tape, graph, network->nodes, network->loss_scale * EARLY_WEIGHT);
    network->belief = (Belief){links, NEW(float, links.count)};
    network->same_net = ARENA_NEW(&tape->arena, float, links.count);
    network->reverse = reverse_links(graph, &links, &tape->arena);
    features = inputs_of_links(tape, graph, &links, (Span){0, links.count});
    update_links(network, 0, nn_dropout(tape, features, LINK_DROPOUT * network->scarcity));
    judge_links(network, 0);
}

static void next_round(Network *network, int round) {
    Tape *tape = &network->tape;
    const Links *links = &network->belief.links;
    Feedback feedback =
        feedback_of(tape, network->graph, &network->belief, network->same_net, network->reverse);
    // The backward pass needs this round's shares after the belief has moved on.
    const float *share = memcpy(ARENA_NEW(&tape->arena, float, links->count),
                                network->belief.probability, links->count * sizeof(float));
    Tensor *asks = nn_pool(tape, network->links, links->from, share, network->nodes->rows);
    Tensor *asked = nn_pool(tape, network->links, links->to, share, network->nodes->rows);
    update_nodes(network, round,
                 (Dense){WIDTH, RELU, {network->nodes, asks, asked, feedback.of_nodes}});
    tape_release(tape, asks);
    tape_release(tape, asked);
    update_links(network, round, feedback.of_links);
    judge_links(network, round);
}

static void run(Network *network) {
    network->by_fragment = grouping_of(network, false);
    network->by_cell = grouping_of(network, true);
    first_round(network);
    for (int round = 1; round < ROUNDS; round++)
        next_round(network, round);
}

static double learn(Learner *learner, const Graph *graph) {
    // A small design counts for less than a full window, but for more than its share.
    float askers = (float)graph_askers(graph);
    Network network = {tape_open(learner->model, TAPE_TRAINING), graph, 1 / sqrtf(askers * 1000),
                       learner->scarcity};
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
    .epochs = 60,
    .rate = 7e-3,
    .decay = 1,
    .window = 2000,
    .most_windows = 6,
    .schedule = schedule,
    .learn = learn,
    .believe = believe,
};
