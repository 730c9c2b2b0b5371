// split-context: a graph neural network. A small network prunes the candidate pairs, and rounds of
// message passing then update nodes and links in turn, with feedback features from the round
// before. Links that a round rules out are dropped, so that later rounds work on what is undecided.
#include <math.h>
#include <string.h>

#include "nn/dense.h"
#include "nn/dropout.h"
#include "nn/rows.h"
#include "split/features/pair_features.h"
#include "split/features/pin_features.h"
#include "split/model/architecture.h"
#include "split/model/feedback_features.h"
#include "split/model/inputs.h"
#include "split/model/loss.h"
#include "split/model/network_settings.h"
#include "split/model/pruning.h"

enum { BLOCK_FRAGMENTS = 128 };

// Of the losses, against that of the last round's belief.
static const float EARLY_WEIGHT = 0.5F, SAME_NET_WEIGHT = 0.3F;
// A link to a likely net-mate stays for the sake of its vote, even if it feeds nothing.
static const float NET_MATE_WORTH = 1.0F / 16;
// At full regularisation.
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
    NetworkSettings settings;
    float loss_scale, regularisation; // when training
    double loss;                      // of the last round
    Grouping by_fragment, by_cell;

    int round;
    Feedback feedback;            // from the one before
    Tensor *nodes, *links;        // the states
    Tensor *as_query, *as_target; // what the nodes tell their links this round
    Belief belief;
    float *same_net;
    Links *earlier_links; // an stb_ds array; the backward pass still needs them
} Network;

// What a round makes of some links.
typedef struct {
    Tensor *states;
    Tensor *feeds, *same_net; // logits; the last round needs no `same_net`
} LinkUpdate;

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

// This round's layer of that name, as wide as the states unless `dense` says otherwise.
static Tensor *layer(Tape *tape, const Network *network, const char *name, Dense dense) {
    dense.width = dense.width ? dense.width : network->settings.width;
    return nn_dense(tape, arena_format(&tape->arena, "%s%d", name, network->round), dense);
}

static Lookup mean_of(Network *network, const char *name, const Grouping *grouping) {
    Tape *tape = &network->tape;
    Tensor *means =
        nn_pool(tape, network->nodes, grouping->index, grouping->share, grouping->count);
    Lookup lookup = {layer(tape, network, name, (Dense){.activation = LINEAR, .inputs = {means}}),
                     grouping->index};
    tape_release(tape, means);
    return lookup;
}

// The first input of `hidden_layer` is the nodes' state. All of its inputs are used up.
static void update_nodes(Network *network, Dense hidden_layer) {
    Tape *tape = &network->tape;
    hidden_layer.lookups[0] = mean_of(network, "fragment", &network->by_fragment);
    hidden_layer.lookups[1] = mean_of(network, "cell", &network->by_cell);
    Tensor *hidden = layer(tape, network, "node_hidden", hidden_layer);
    for (int i = 0; i < 2; i++)
        tape_release(tape, hidden_layer.lookups[i].table);
    network->nodes =
        layer(tape, network, "node",
              (Dense){.activation = LINEAR, .inputs = {hidden}, .residual = network->nodes});
    for (int i = 0; hidden_layer.inputs[i]; i++)
        tape_release(tape, hidden_layer.inputs[i]);
    tape_release(tape, hidden);
}

// `states` holds just these fragments' links, and is NULL in the first round.
static LinkUpdate link_layers(Tape *tape, const Network *network, Span fragments, Tensor *states) {
    const Links *links = &network->belief.links;
    Span span = links_of(links, fragments);
    Tensor *inputs = states ? feedback_of_links(tape, &network->feedback, fragments)
                            : nn_dropout(tape, inputs_of_links(tape, network->graph, links, span),
                                         LINK_DROPOUT * network->regularisation);
    Dense mixing = {.activation = RELU,
                    .inputs = {inputs, states},
                    .lookups = {{network->as_query, links->from + span.first},
                                {network->as_target, links->to + span.first}}};
    Dense step = {.activation = LINEAR,
                  .inputs = {layer(tape, network, "link_hidden", mixing)},
                  .residual = states};
    LinkUpdate update = {layer(tape, network, "link", step)};
    Dense head = {1, LINEAR, {update.states}};
    update.feeds = layer(tape, network, "feeds", head);
    if (network->round < network->settings.rounds - 1)
        update.same_net = layer(tape, network, "same_net", head);
    return update;
}

static void note_same_net(Network *network, LinkUpdate update, int32_t first) {
    for (int32_t i = 0; update.same_net && i < update.same_net->rows; i++)
        network->same_net[first + i] = sigmoid(update.same_net->value[i]);
}

static void train_links(Network *network) {
    const Graph *graph = network->graph;
    Belief *belief = &network->belief;
    LinkUpdate update =
        link_layers(&network->tape, network, (Span){0, LENGTH(graph->fragments)}, network->links);
    network->links = update.states;
    note_same_net(network, update, 0);
    softmax(update.feeds->value, link_groups(graph, &belief->links, true), belief->probability);
    network->loss = chain_loss(graph, belief, update.feeds,
                               network->loss_scale * (update.same_net ? EARLY_WEIGHT : 1));
    if (update.same_net)
        same_net_loss(graph, &belief->links, update.same_net,
                      network->loss_scale * SAME_NET_WEIGHT);
}

static void score_block(Network *network, Span fragments, float *feeds) {
    Span span = links_of(&network->belief.links, fragments);
    Tape tape = tape_open(network->tape.model, TAPE_SCORING);
    Tensor states = {span.count, network->links->columns, tensor_row(network->links, span.first)};
    LinkUpdate update = link_layers(&tape, network, fragments, network->round > 0 ? &states : NULL);
    memcpy(states.value, update.states->value, tensor_size(&states) * sizeof(float));
    memcpy(feeds + span.first, update.feeds->value, span.count * sizeof(float));
    note_same_net(network, update, span.first);
    tape_close(&tape);
}

// With no gradients to keep, links are updated in place, in blocks that stay in the cache.
static void score_links(Network *network) {
    const Links *links = &network->belief.links;
    int32_t fragments = LENGTH(network->graph->fragments);
    if (!network->links)
        network->links = tape_tensor(&network->tape, links->count, network->settings.width);
    float *feeds = NEW(float, links->count);
#pragma omp parallel for
    for (int32_t first = 0; first < fragments; first += BLOCK_FRAGMENTS)
        score_block(network, (Span){first, MIN(BLOCK_FRAGMENTS, fragments - first)}, feeds);
    softmax(feeds, link_groups(network->graph, links, true), network->belief.probability);
    free(feeds);
}

static void update_links(Network *network) {
    Tape *tape = &network->tape;
    Dense project = {.activation = LINEAR, .inputs = {network->nodes}};
    network->as_query = layer(tape, network, "asker", project); // as stored models call it
    network->as_target = layer(tape, network, "target", project);
    (tape->mode == TAPE_TRAINING ? train_links : score_links)(network);
    tape_release(tape, network->as_query);
    tape_release(tape, network->as_target);
}

static void first_round(Network *network) {
    const Graph *graph = network->graph;
    Tape *tape = &network->tape;
    Tensor *features =
        nn_dropout(tape, inputs_of_nodes(tape, graph), NODE_DROPOUT * network->regularisation);
    network->nodes =
        layer(tape, network, "embed", (Dense){.activation = RELU, .inputs = {features}});
    tape_release(tape, features);
    update_nodes(network, (Dense){.activation = RELU, .inputs = {network->nodes}});

    Links links = prune_links(tape, graph, network->nodes, network->loss_scale * EARLY_WEIGHT);
    network->belief = (Belief){links, NEW(float, links.count)};
    network->same_net = ARENA_NEW(&tape->arena, float, links.count);
    update_links(network);
}

// The states of each node's links at one of their ends, weighted by their probability.
static Tensor *pool_links(Network *network, const int32_t *ends) {
    Tape *tape = &network->tape;
    size_t size = (size_t)network->belief.links.count * sizeof(float);
    const float *share = network->belief.probability;
    if (tape->mode == TAPE_TRAINING) // the backward pass comes after the belief has moved on
        share = memcpy(arena_allocate(&tape->arena, 1, size), share, size);
    return nn_pool(tape, network->links, ends, share, network->nodes->rows);
}

static void drop_weak_links(Network *network) {
    Tape *tape = &network->tape;
    Links all = network->belief.links, kept = links_new(network->graph, all.count);
    int32_t *rows = ARENA_NEW(&tape->arena, int32_t, all.count);
    float *probability = network->belief.probability, *same_net = network->same_net;
    for (int32_t l = 0; l < all.count; l++) {
        if (MAX(probability[l], NET_MATE_WORTH * same_net[l]) < network->settings.weakest_link)
            continue;
        rows[kept.count] = l;
        probability[kept.count] = probability[l];
        same_net[kept.count] = same_net[l];
        links_add(&kept, network->graph, all.from[l], all.to[l], all.pair[l]);
    }
    links_finish(&kept, network->graph);
    arrput(network->earlier_links, all);
    network->belief.links = kept;
    Tensor *states = network->links;
    network->links = nn_gather(tape, states, rows, kept.count);
    tape_release(tape, states);
}

static void next_round(Network *network) {
    Tape *tape = &network->tape;
    if (network->settings.weakest_link > 0)
        drop_weak_links(network);
    feedback_update(&network->feedback, &network->belief, network->same_net,
                    random_from_seed(random_bits(&tape->random)));
    Tensor *outgoing = pool_links(network, network->belief.links.from);
    Tensor *incoming = pool_links(network, network->belief.links.to);
    Tensor *feedback = feedback_of_nodes(tape, &network->feedback);
    update_nodes(network, (Dense){.activation = RELU,
                                  .inputs = {network->nodes, outgoing, incoming, feedback}});
    update_links(network);
}

static void run(Network *network) {
    network->settings = network_settings(network->tape.model);
    network->feedback = feedback_new(network->tape.model, network->graph);
    network->by_fragment = grouping_of(network, false);
    network->by_cell = grouping_of(network, true);
    first_round(network);
    while (++network->round < network->settings.rounds)
        next_round(network);
}

// Frees all but the belief.
static void finish(Network *network) {
    foreach (links, network->earlier_links)
        links_free(links);
    arrfree(network->earlier_links);
    feedback_free(&network->feedback);
    tape_close(&network->tape);
}

static double train_step(Trainer *trainer, const Graph *graph) {
    // A small design counts for less than a full window, but for more than its share.
    float queries = (float)graph_query_count(graph);
    Network network = {.tape = tape_open(trainer->model, TAPE_TRAINING),
                       .graph = graph,
                       .loss_scale = 1 / sqrtf(queries * 1000),
                       .regularisation = trainer->regularisation};
    network.tape.random = trainer->random;
    network_settings_choose(trainer->model, trainer->has_little_data);
    run(&network);
    tape_backward(&network.tape);
    adam_step(&trainer->adam, trainer->model, trainer->rate);
    belief_free(&network.belief);
    finish(&network);
    return network.loss / network.loss_scale / queries;
}

static Belief predict(Model *model, const Graph *graph) {
    Network network = {.tape = tape_open(model, TAPE_SCORING), .graph = graph};
    run(&network);
    finish(&network);
    return network.belief;
}

static double schedule(double rate, double epoch, int epochs) {
    return one_cycle_rate(rate, epoch / epochs);
}

const Architecture SPLIT_CONTEXT = {
    .name = "split-context",
    .pair_features = (const char *const[]){CONTEXT_PAIR_FEATURES(AS_TEXT) NULL},
    .pin_features = (const char *const[]){PIN_FEATURES(AS_TEXT) NULL},
    .pair_weights = (const char *const[]){"screen.hidden.0", "link_hidden0.0", NULL},
    .pin_weights = (const char *const[]){"embed0.0", NULL},
    .epochs = 60,
    .rate = 1e-2,
    .decay = 1,
    .uses_muon = true,
    .window = 1000,
    .most_windows = 12,
    .schedule = schedule,
    .train_step = train_step,
    .predict = predict,
};
