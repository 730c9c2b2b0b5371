#include "split/feedback.h"

#include <math.h>
#include <string.h>

#include "base/threads.h"
#include "split/knob.h"

enum { SAMPLES = 32, LARGEST_CELL = 8, BLOCK_FRAGMENTS = 128 };
static const float WEAKEST_VOTER = 0.05F;

typedef struct {
    float asked, asks; // the probability of the links that end here, and of those that start here
    float strongest;   // of the links that end here
    float undecided;   // the probability that its fragment picks none
    float anchored;    // that its fragment reaches a source
    float net_size;    // the logarithm of the sink pins in its fragment's tree
    float siblings;    // that another node of its cell is on its net
    float tension;     // how one-sidedly its cell is pulled
} NodeFeedback;

typedef struct {
    float probability;
    float reverse;             // of the link that runs the other way
    float rivals, best_rival;  // other links to the same target: their sum, and the strongest
    float share;               // of all links to the target
    float own_use, target_use; // how far other links already explain each end
    float agreement;           // that both ends have one root
    float votes;               // for the target's root, from the asker's likely net-mates
    float target_anchored, target_size;
    float clash;   // that the target's net already reaches another input of the asker's cell
    float loop;    // that the asker's cell would feed itself, directly or through the target's
    float common;  // that the two cells share another net
    float pull[4]; // whether each end's cell is pulled the link's way by its other nets
} LinkFeedback;

typedef struct {
    float x, y;
} Pull;

typedef struct {
    const Graph *graph;
    const Links *links;
    const float *probability, *same_net;
    int32_t *roots;
    NodeFeedback *nodes;
    float *runner_up; // for each node, its second strongest incoming link
    Pull *node_pull, *cell_pull;
    int32_t *next_in_cell; // the nodes of a cell form a ring
} Context;

static inline const int32_t *roots_of(const Context *context, int32_t fragment) {
    return context->roots + (size_t)fragment * SAMPLES;
}

static inline float agreement(const Context *context, int32_t a, int32_t b) {
    const int32_t *left = roots_of(context, a), *right = roots_of(context, b);
    int32_t same = 0;
    for (int s = 0; s < SAMPLES; s++)
        same += left[s] == right[s];
    return (float)same / SAMPLES;
}

static inline Pull direction_of(const Context *context, int32_t link) {
    Point from = context->graph->nodes[context->links->from[link]].at;
    Point to = context->graph->nodes[context->links->to[link]].at;
    return (Pull){(float)COMPARE(to.x, from.x), (float)COMPARE(to.y, from.y)};
}

static void add_pull(Pull *sum, Pull pull, float scale) {
    sum->x += scale * pull.x;
    sum->y += scale * pull.y;
}

static void sum_links(Context *context) {
    for (int32_t l = 0; l < context->links->count; l++) {
        int32_t from = context->links->from[l], to = context->links->to[l];
        float p = context->probability[l];
        NodeFeedback *target = &context->nodes[to];
        context->nodes[from].asks += p;
        target->asked += p;
        context->runner_up[to] = MAX(context->runner_up[to], MIN(p, target->strongest));
        target->strongest = MAX(target->strongest, p);
        Pull direction = direction_of(context, l);
        add_pull(&context->node_pull[from], direction, p);
        add_pull(&context->node_pull[to], direction, -p);
    }
}

// A placer puts a cell where its nets' pulls cancel, so the others hint at where one net goes.
static void sum_cells(Context *context) {
    const Graph *graph = context->graph;
    int32_t *first = NEW(int32_t, graph->cell_count), *size = NEW(int32_t, graph->cell_count);
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++) {
        int32_t cell = graph->nodes[n].cell;
        Pull *pull = &context->node_pull[n];
        *pull = (Pull){MIN(MAX(pull->x, -1), 1), MIN(MAX(pull->y, -1), 1)};
        add_pull(&context->cell_pull[cell], *pull, 1);
        if (size[cell]++ % LARGEST_CELL == 0) // a large block gets several small rings
            context->next_in_cell[first[cell] = n] = n;
        context->next_in_cell[n] = context->next_in_cell[first[cell]];
        context->next_in_cell[first[cell]] = n;
    }
    free(size);
    free(first);
}

// The other fragments at a node's cell.
typedef struct {
    int32_t input_count, output_count;
    int32_t inputs[LARGEST_CELL], outputs[LARGEST_CELL];
} Siblings;

static inline void find_siblings(const Context *context, int32_t node, Siblings *siblings) {
    const Graph *graph = context->graph;
    siblings->input_count = siblings->output_count = 0;
    int32_t last = NONE;
    for (int32_t n = context->next_in_cell[node]; n != node; n = context->next_in_cell[n]) {
        int32_t fragment = graph->nodes[n].fragment;
        if (fragment == graph->nodes[node].fragment || fragment == last)
            continue;
        last = fragment;
        if (graph->fragments[fragment].is_source)
            siblings->outputs[siblings->output_count++] = fragment;
        else
            siblings->inputs[siblings->input_count++] = fragment;
    }
}

static inline float agreement_with(const Context *context, int32_t fragment, const int32_t *others,
                                   int32_t count) {
    float sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += agreement(context, fragment, others[i]);
    return sum;
}

static float *expected_tree_sizes(const Context *context) {
    const Graph *graph = context->graph;
    float *size = NEW(float, LENGTH(graph->fragments));
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        for (int s = 0; s < SAMPLES; s++)
            size[roots_of(context, f)[s]] += (float)graph->fragments[f].sink_pins / SAMPLES;
    return size;
}

VECTORISED static void describe_nodes(Context *context) {
    const Graph *graph = context->graph;
    float *size = expected_tree_sizes(context);
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        float anchored = 0, net_size = 0, undecided = !graph->fragments[f].is_source;
        for (int s = 0; s < SAMPLES; s++) {
            const GraphFragment *root = &graph->fragments[roots_of(context, f)[s]];
            anchored += root->beyond ? 0.8F : (float)root->is_source;
            net_size += size[roots_of(context, f)[s]];
        }
        Span nodes = graph->fragments[f].nodes;
        for (int32_t n = nodes.first; n < nodes.first + nodes.count; n++)
            undecided -= context->nodes[n].asks;
        for (int32_t n = nodes.first; n < nodes.first + nodes.count; n++) {
            NodeFeedback *node = &context->nodes[n];
            Pull pull = context->cell_pull[graph->nodes[n].cell];
            Siblings siblings;
            find_siblings(context, n, &siblings);
            node->undecided = undecided;
            node->anchored = anchored / SAMPLES;
            node->net_size = logf(1 + net_size / SAMPLES);
            node->siblings = agreement_with(context, f, siblings.inputs, siblings.input_count);
            node->tension = MIN(fabsf(pull.x) + fabsf(pull.y), 6) / 2;
        }
    }
    free(size);
}

static inline float reverse_probability(const Context *context, int32_t link) {
    const Links *links = context->links;
    int32_t target = link_target(context->graph, links, link);
    int32_t from = links->from[link], to = links->to[link];
    int32_t found = 0;
    for (int32_t l = links->first[target]; l < links->first[target + 1]; l++)
        found |= (l + 1) & -((links->to[l] == from) & (links->from[l] == to));
    return found ? context->probability[found - 1] : 0;
}

static inline void describe_rivalry(const Context *context, int32_t link, LinkFeedback *feedback) {
    int32_t to = context->links->to[link];
    const NodeFeedback *here = &context->nodes[context->links->from[link]];
    const NodeFeedback *there = &context->nodes[to];
    float p = context->probability[link], reverse = reverse_probability(context, link);
    feedback->probability = 2 * p;
    feedback->reverse = 2 * reverse;
    feedback->rivals = MIN(there->asked - p, 4);
    feedback->best_rival = 2 * (p < there->strongest ? there->strongest : context->runner_up[to]);
    feedback->share = 2 * p / (there->asked + 0.01F);
    feedback->own_use = MIN(here->asked - reverse, 4);
    feedback->target_use = there->asks - reverse;
    feedback->target_anchored = there->anchored;
    feedback->target_size = there->net_size / 2;
}

static inline void describe_pulls(const Context *context, int32_t link, LinkFeedback *feedback) {
    Pull direction = direction_of(context, link);
    for (int side = 0; side < 2; side++) {
        int32_t node = side ? context->links->to[link] : context->links->from[link];
        Pull others = context->cell_pull[context->graph->nodes[node].cell];
        add_pull(&others, context->node_pull[node], -1);
        feedback->pull[2 * side] = MIN(MAX(others.x * direction.x, -3), 3);
        feedback->pull[2 * side + 1] = MIN(MAX(others.y * direction.y, -3), 3);
    }
}

static inline void describe_logic(const Context *context, int32_t link, const Siblings *mine,
                                  LinkFeedback *feedback) {
    int32_t target = link_target(context->graph, context->links, link);
    Siblings theirs;
    find_siblings(context, context->links->to[link], &theirs);
    feedback->clash = 2 * agreement_with(context, target, mine->inputs, mine->input_count);
    feedback->loop = 2 * agreement_with(context, target, mine->outputs, mine->output_count);
    feedback->common = 0;
    for (int32_t i = 0; context->graph->fragments[target].is_source && i < mine->output_count; i++)
        feedback->loop +=
            2 * agreement_with(context, mine->outputs[i], theirs.inputs, theirs.input_count);
    for (int32_t i = 0; KNOB(COMMON, 1) && i < mine->input_count; i++)
        feedback->common +=
            2 * agreement_with(context, mine->inputs[i], theirs.inputs, theirs.input_count);
}

// Adds `sign` times the roots of the fragment's likely net-mates, other than sources, to `votes`.
static inline void cast_votes(const Context *context, int32_t fragment, float sign, float *votes) {
    const Links *links = context->links;
    for (int32_t l = links->first[fragment]; l < links->first[fragment + 1]; l++) {
        int32_t voter = link_target(context->graph, links, l);
        if (context->same_net[l] < WEAKEST_VOTER || context->graph->fragments[voter].is_source)
            continue;
        for (int s = 0; s < SAMPLES; s++) {
            float *vote = &votes[roots_of(context, voter)[s]];
            *vote = sign * (*vote + context->same_net[l] / SAMPLES);
        }
    }
}

VECTORISED static void describe_links(const Context *context, int32_t fragment, float *votes,
                                      LinkFeedback *feedback) {
    const Links *links = context->links;
    Siblings mine = {0};
    cast_votes(context, fragment, 1, votes);
    for (int32_t l = links->first[fragment]; l < links->first[fragment + 1]; l++) {
        int32_t target = link_target(context->graph, links, l);
        if (l == links->first[fragment] || links->from[l] != links->from[l - 1])
            find_siblings(context, links->from[l], &mine);
        describe_rivalry(context, l, &feedback[l]);
        describe_pulls(context, l, &feedback[l]);
        describe_logic(context, l, &mine, &feedback[l]);
        feedback[l].agreement = 2 * agreement(context, fragment, target);
        float sum = 0;
        for (int s = 0; s < 4; s++)
            sum += votes[roots_of(context, target)[s]] / 4;
        feedback[l].votes = 3 * sum / (1 + sum);
    }
    cast_votes(context, fragment, 0, votes);
}

Feedback feedback_of(Tape *tape, const Graph *graph, const Belief *belief, const float *same_net,
                     Random random) {
    int32_t nodes = LENGTH(graph->nodes), fragments = LENGTH(graph->fragments);
    Feedback feedback = {
        tape_tensor(tape, belief->links.count, sizeof(LinkFeedback) / sizeof(float)),
        tape_tensor(tape, nodes, sizeof(NodeFeedback) / sizeof(float))};
    Context context = {graph,
                       &belief->links,
                       belief->probability,
                       same_net,
                       .roots = forest_roots(graph, belief, SAMPLES, random),
                       .nodes = memset(feedback.of_nodes->value, 0, nodes * sizeof(NodeFeedback)),
                       .runner_up = NEW(float, nodes),
                       .node_pull = NEW(Pull, nodes),
                       .cell_pull = NEW(Pull, graph->cell_count),
                       .next_in_cell = NEW(int32_t, nodes)};
    sum_links(&context);
    sum_cells(&context);
    describe_nodes(&context);
#pragma omp parallel if (fragments > 4 * BLOCK_FRAGMENTS)
    {
        float *votes = NEW(float, fragments);
#pragma omp for schedule(dynamic, BLOCK_FRAGMENTS)
        for (int32_t f = 0; f < fragments; f++)
            describe_links(&context, f, votes, (LinkFeedback *)feedback.of_links->value);
        free(votes);
    }
    free(context.roots);
    free(context.runner_up);
    free(context.node_pull);
    free(context.cell_pull);
    free(context.next_in_cell);
    return feedback;
}
