#include "split/model/feedback_features.h"

#include <math.h>

#include "base/threads.h"

enum { BLOCK_FRAGMENTS = 128, ROOTS_POLLED = 4, BALLOT_BOXES = 4096 };
static const float WEAKEST_VOTER = 0.05F;

// The members of both structs are a network's inputs, scaled to be near 1. Stored models depend on
// their order.
typedef struct {
    float incoming, outgoing, strongest, anchored, net_size; // as in NodeStatistics
    float undecided; // the chance that its fragment picks none
    float clash;     // that another input of its cell is on its net
    float tension;   // how one-sidedly its cell is pulled
} NodeFeedback;

typedef struct {
    float probability;
    float reverse;             // that of the link which runs the other way
    float rivals, best_rival;  // other links to the same target: their sum, and the strongest
    float share;               // of all links to the target
    float own_use, target_use; // how far other links already explain each end
    float target_anchored, target_size;
    float agreement; // that both ends are on one net
    float votes;     // for the target's net, from the query's likely net-mates
    float clash;     // that the target's net already reaches another input of the query's cell
    float loop;      // that the query's cell would feed itself, directly or through the target's
    float common;    // that the two cells share another input
    float affinity;  // how much more often than by chance these two types of pin are linked
    float drift;     // whether the target's other queries come the same way
    Direction query_pull, target_pull; // whether each cell's other nets pull the link's way
} LinkFeedback;

VECTORISED static void describe_nodes(const RoundOutput *round, int32_t f, NodeFeedback *feedback) {
    const GraphFragment *fragment = &round->graph->fragments[f];
    float undecided = !fragment->is_source;
    foreach (node, round->statistics.nodes, fragment->nodes)
        undecided -= node->outgoing;
    foreach (node, round->statistics.nodes, fragment->nodes)
        feedback[node - round->statistics.nodes] = (NodeFeedback){
            MIN(node->incoming, 6),
            node->outgoing,
            node->strongest,
            node->anchored,
            node->net_size,
            undecided,
            net_mates(&round->statistics, f, node->siblings.inputs, node->siblings.input_count),
            MIN(fabsf(node->pull.x) + fabsf(node->pull.y), 6) / 2};
}

ALWAYS_INLINE void describe_competition(const RoundOutput *round, int32_t link,
                                        LinkFeedback *feedback) {
    const NodeStatistics *query = &round->statistics.nodes[round->links->from[link]];
    const NodeStatistics *target = &round->statistics.nodes[round->links->to[link]];
    float p = round->probability[link];
    float reverse = round->reverse[link] == NONE ? 0 : round->probability[round->reverse[link]];
    feedback->probability = 2 * p;
    feedback->reverse = 2 * reverse;
    feedback->rivals = MIN(target->incoming - p, 4);
    feedback->best_rival = 2 * (p < target->strongest ? target->strongest : target->runner_up);
    feedback->share = 2 * p / (target->incoming + 0.01F);
    feedback->own_use = MIN(query->incoming - reverse, 4);
    feedback->target_use = target->outgoing - reverse;
    feedback->target_anchored = target->anchored;
    feedback->target_size = target->net_size / 2;

    Direction way = link_direction(round->graph, round->links, link);
    Direction others = direction_plus(target->arrivals, -p, way);
    feedback->drift = clamped(3, others.x * way.x + others.y * way.y);
    feedback->query_pull =
        (Direction){clamped(3, query->pull.x * way.x), clamped(3, query->pull.y * way.y)};
    feedback->target_pull =
        (Direction){clamped(3, target->pull.x * way.x), clamped(3, target->pull.y * way.y)};
}

ALWAYS_INLINE void describe_logic(const RoundOutput *round, int32_t link, LinkFeedback *feedback) {
    const SampledStatistics *statistics = &round->statistics;
    const Node *query = &round->graph->nodes[round->links->from[link]];
    const Node *target = &round->graph->nodes[round->links->to[link]];
    const Siblings *mine = &statistics->nodes[round->links->from[link]].siblings;
    const Siblings *theirs = &statistics->nodes[round->links->to[link]].siblings;
    float loop = net_mates(statistics, target->fragment, mine->outputs, mine->output_count),
          common = 0;
    for (int32_t i = 0;
         round->graph->fragments[target->fragment].is_source && i < mine->output_count; i++)
        loop += net_mates(statistics, mine->outputs[i], theirs->inputs, theirs->input_count);
    for (int32_t i = 0; i < mine->input_count; i++)
        common += net_mates(statistics, mine->inputs[i], theirs->inputs, theirs->input_count);
    feedback->agreement = 2 * net_mates(statistics, query->fragment, &target->fragment, 1);
    feedback->clash = 2 * net_mates(statistics, target->fragment, mine->inputs, mine->input_count);
    feedback->loop = MIN(2 * loop, 6);
    feedback->common = MIN(2 * common, 6);

    const TypeCounts *types = statistics->types;
    float seen = types->joint[query->type][target->type] - round->probability[link] + 1;
    float chance =
        types->outgoing[query->type] * types->incoming[target->type] / (types->total + 1) + 1;
    feedback->affinity = 3 * (seen - chance) / (seen + chance);
}

// Adds the roots of the fragment's likely net-mates to `votes`; with `keep` 0, wipes them again.
// A fragment hears of so few roots that they seldom share a box.
ALWAYS_INLINE void cast_votes(const RoundOutput *round, int32_t fragment, float keep,
                              float *votes) {
    const Links *links = round->links;
    for (int32_t l = links->first[fragment]; l < links->first[fragment + 1]; l++) {
        int32_t voter = link_target(round->graph, links, l);
        if (round->same_net[l] < WEAKEST_VOTER || round->graph->fragments[voter].is_source)
            continue;
        for (int s = 0; s < 2 * ROOTS_POLLED; s++) {
            float *vote = &votes[roots_of(&round->statistics, voter)[s] % BALLOT_BOXES];
            *vote = keep * (*vote + round->same_net[l] / (2 * ROOTS_POLLED));
        }
    }
}

ALWAYS_INLINE float votes_for(const RoundOutput *round, int32_t link, const float *votes) {
    const int32_t *roots =
        roots_of(&round->statistics, link_target(round->graph, round->links, link));
    float sum = 0;
    for (int s = 1; s <= ROOTS_POLLED; s++)
        sum += votes[roots[FOREST_SAMPLES - s] % BALLOT_BOXES] / ROOTS_POLLED;
    return 3 * sum / (1 + sum);
}

VECTORISED static void describe_links(const RoundOutput *round, Span fragments,
                                      LinkFeedback *feedback) {
    const Links *links = round->links;
    float votes[BALLOT_BOXES] = {0};
    for (int32_t f = fragments.first; f < fragments.first + fragments.count; f++) {
        cast_votes(round, f, 1, votes);
        for (int32_t l = links->first[f]; l < links->first[f + 1]; l++, feedback++) {
            describe_competition(round, l, feedback);
            describe_logic(round, l, feedback);
            feedback->votes = votes_for(round, l, votes);
        }
        cast_votes(round, f, 0, votes);
    }
}

Tensor *feedback_of_links(Tape *tape, const RoundOutput *round, Span fragments) {
    Span links = links_of(round->links, fragments);
    Tensor *feedback = tape_tensor(tape, links.count, sizeof(LinkFeedback) / sizeof(float));
    int32_t end = fragments.first + fragments.count;
#pragma omp parallel for schedule(dynamic) if (fragments.count > 4 * BLOCK_FRAGMENTS)
    for (int32_t f = fragments.first; f < end; f += BLOCK_FRAGMENTS)
        describe_links(round, (Span){f, MIN(BLOCK_FRAGMENTS, end - f)},
                       (LinkFeedback *)tensor_row(feedback, round->links->first[f] - links.first));
    return feedback;
}

Tensor *feedback_of_nodes(Tape *tape, const RoundOutput *round) {
    Tensor *feedback =
        tape_tensor(tape, LENGTH(round->graph->nodes), sizeof(NodeFeedback) / sizeof(float));
#pragma omp parallel for if (round->links->count > MANY_LINKS)
    for (int32_t f = 0; f < LENGTH(round->graph->fragments); f++)
        describe_nodes(round, f, (NodeFeedback *)feedback->value);
    return feedback;
}

VECTORISED static int32_t find_reverse(const Graph *graph, const Links *links, int32_t link) {
    int32_t target = link_target(graph, links, link), found = NONE;
    int32_t from = links->from[link], to = links->to[link];
    for (int32_t l = links->first[target]; l < links->first[target + 1]; l++)
        found = MAX(found, ((links->to[l] == from) & (links->from[l] == to)) ? l : NONE);
    return found;
}

int32_t *reverse_links(const Graph *graph, const Links *links, Arena *arena) {
    int32_t *reverse = ARENA_NEW(arena, int32_t, links->count);
#pragma omp parallel for if (links->count > MANY_LINKS)
    for (int32_t l = 0; l < links->count; l++)
        reverse[l] = find_reverse(graph, links, l);
    return reverse;
}
