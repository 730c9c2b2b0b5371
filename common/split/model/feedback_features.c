#include "split/model/feedback_features.h"

#include <math.h>
#include <string.h>

#include "base/prefetch.h"
#include "base/threads.h"
#include "geom/point_tree.h"
#include "split/model/network_settings.h"

enum { BLOCK_FRAGMENTS = 128, ROOTS_POLLED = 4, BALLOT_BOXES = 4096, LINKS_AHEAD = 6 };
static const float WEAKEST_VOTER = 0.05F;

// The members of both structs are scaled to be near 1. A model names those that it reads.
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
    float query_pull_x, query_pull_y; // whether its cell's other nets pull the link's way
    float target_pull_x, target_pull_y;
    float to_root_x, to_root_y, root_distance; // whether the target's source lies that way too
    float parallel; // how many of the query's neighbours link to the target's, as along a bus
    float alike;    // how many of them link about as far in the same direction
    LinkRegularity regularity;
} LinkFeedback;

typedef struct {
    const char *name;
    size_t offset;
} NamedOffset;

// clang-format off
#define NODE(name) {#name, offsetof(NodeFeedback, name)}
static const NamedOffset NODE_MEMBERS[] = {
    NODE(incoming), NODE(outgoing), NODE(strongest), NODE(anchored), NODE(net_size),
    NODE(undecided), NODE(clash), NODE(tension), {0}};

#define LINK(name) {#name, offsetof(LinkFeedback, name)}
#define REGULAR(name) {#name, offsetof(LinkFeedback, regularity.name)},
static const NamedOffset LINK_MEMBERS[] = {
    LINK(probability), LINK(reverse), LINK(rivals), LINK(best_rival), LINK(share), LINK(own_use),
    LINK(target_use), LINK(target_anchored), LINK(target_size), LINK(agreement), LINK(votes),
    LINK(clash), LINK(loop), LINK(common), LINK(affinity), LINK(drift), LINK(query_pull_x),
    LINK(query_pull_y), LINK(target_pull_x), LINK(target_pull_y), LINK(to_root_x), LINK(to_root_y),
    LINK(root_distance), LINK(parallel), LINK(alike),
    LINK_REGULARITY(REGULAR) {0}};
// clang-format on

static int32_t *offsets_of(const Model *model, const char *property, const NamedOffset *members) {
    int32_t *offsets = NULL;
    const char **names = model_values(model, property);
    foreach (name, names) {
        const NamedOffset *member = members;
        while (member->name && strcmp(member->name, *name) != 0)
            member++;
        if (!member->name)
            fail("%s: the model reads the unknown feedback '%s'; use a later fabveil",
                 model->source, *name);
        arrput(offsets, (int32_t)member->offset);
    }
    return offsets;
}

ALWAYS_INLINE void copy_members(float *to, const void *row, const int32_t *offsets) {
    foreach (offset, offsets)
        memcpy(to++, (const char *)row + *offset, sizeof(float));
}

VECTORISED static void describe_nodes(const Feedback *round, int32_t f, Tensor *rows) {
    const GraphFragment *fragment = &round->graph->fragments[f];
    const SampledStatistics *statistics = &round->statistics;
    float undecided = !fragment->is_source;
    foreach (node, statistics->nodes, fragment->nodes)
        undecided -= node->outgoing;
    foreach (node, statistics->nodes, fragment->nodes) {
        NodeFeedback row = {
            .incoming = MIN(node->incoming, 6),
            .outgoing = node->outgoing,
            .strongest = node->strongest,
            .anchored = node->anchored,
            .net_size = node->net_size,
            .undecided = undecided,
            .clash = net_mates(statistics, f, node->siblings.inputs, node->siblings.input_count),
            .tension = MIN(fabsf(node->pull.x) + fabsf(node->pull.y), 6) / 2};
        copy_members(tensor_row(rows, (int32_t)(node - statistics->nodes)), &row,
                     round->node_offsets);
    }
}

ALWAYS_INLINE void describe_competition(const Feedback *round, int32_t link, LinkFeedback *row) {
    const NodeStatistics *query = &round->statistics.nodes[round->links->from[link]];
    const NodeStatistics *target = &round->statistics.nodes[round->links->to[link]];
    float p = round->probability[link];
    float reverse = round->reverse[link] == NONE ? 0 : round->probability[round->reverse[link]];
    row->probability = 2 * p;
    row->reverse = 2 * reverse;
    row->rivals = MIN(target->incoming - p, 4);
    row->best_rival = 2 * (p < target->strongest ? target->strongest : target->runner_up);
    row->share = 2 * p / (target->incoming + 0.01F);
    row->own_use = MIN(query->incoming - reverse, 4);
    row->target_use = target->outgoing - reverse;
    row->target_anchored = target->anchored;
    row->target_size = target->net_size / 2;

    Direction way = link_direction(round->graph, round->links, link);
    Direction others = direction_plus(target->arrivals, -p, way);
    row->drift = clamped(3, others.x * way.x + others.y * way.y);
    row->query_pull_x = clamped(3, query->pull.x * way.x);
    row->query_pull_y = clamped(3, query->pull.y * way.y);
    row->target_pull_x = clamped(3, target->pull.x * way.x);
    row->target_pull_y = clamped(3, target->pull.y * way.y);
    row->to_root_x = target->to_root.x * way.x;
    row->to_root_y = target->to_root.y * way.y;
    row->root_distance = target->root_distance;
}

ALWAYS_INLINE Direction way_between(const Graph *graph, int32_t from, int32_t to) {
    Point a = graph->nodes[from].at, b = graph->nodes[to].at;
    return (Direction){(float)(b.x - a.x), (float)(b.y - a.y)};
}

// The wires of a bus keep their order, so neighbours at one end are neighbours at the other.
ALWAYS_INLINE void describe_bus(const Feedback *round, int32_t link, LinkFeedback *row) {
    int32_t from = round->links->from[link], to = round->links->to[link];
    Direction way = way_between(round->graph, from, to);
    float tolerance = 2 * (float)round->graph->pitch;
    row->parallel = row->alike = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        int32_t neighbour = round->neighbourhoods[from].nodes[i];
        const NodeStatistics *node = &round->statistics.nodes[neighbour];
        bool is_parallel = false;
        for (int j = 0; j < NEIGHBOURS; j++)
            is_parallel |= round->neighbourhoods[to].nodes[j] == node->partner;
        Direction miss =
            direction_plus(way_between(round->graph, neighbour, node->partner), -1, way);
        row->parallel += (float)is_parallel * node->partner_probability;
        row->alike +=
            node->partner_probability * tolerance / (tolerance + fabsf(miss.x) + fabsf(miss.y));
    }
}

ALWAYS_INLINE void describe_logic(const Feedback *round, int32_t link, LinkFeedback *row) {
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
    row->agreement = 2 * net_mates(statistics, query->fragment, &target->fragment, 1);
    row->clash = 2 * net_mates(statistics, target->fragment, mine->inputs, mine->input_count);
    row->loop = MIN(2 * loop, 6);
    row->common = MIN(2 * common, 6);

    const TypeCounts *types = statistics->types;
    float seen = types->joint[query->type][target->type] - round->probability[link] + 1;
    float chance =
        types->outgoing[query->type] * types->incoming[target->type] / (types->total + 1) + 1;
    row->affinity = above_chance(seen, chance);
}

// Adds the roots of the fragment's likely net-mates to `votes`; with `keep` 0, wipes them again.
// A fragment hears of so few roots that they seldom share a box.
ALWAYS_INLINE void cast_votes(const Feedback *round, int32_t fragment, float keep, float *votes) {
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

ALWAYS_INLINE float votes_for(const Feedback *round, int32_t link, const float *votes) {
    const int32_t *roots =
        roots_of(&round->statistics, link_target(round->graph, round->links, link));
    float sum = 0;
    for (int s = 1; s <= ROOTS_POLLED; s++)
        sum += votes[roots[FOREST_SAMPLES - s] % BALLOT_BOXES] / ROOTS_POLLED;
    return 3 * sum / (1 + sum);
}

ALWAYS_INLINE void prefetch_target(const Feedback *round, int32_t link) {
    int32_t to = round->links->to[link];
    prefetch_bytes(&round->statistics.nodes[to], sizeof(NodeStatistics));
    prefetch_bytes(roots_of(&round->statistics, round->graph->nodes[to].fragment),
                   FOREST_SAMPLES * sizeof(int32_t));
    __builtin_prefetch(&round->neighbourhoods[to]);
}

VECTORISED static void describe_links(const Feedback *round, Span fragments, float *rows) {
    const Links *links = round->links;
    float votes[BALLOT_BOXES] = {0};
    Span span = links_of(links, fragments);
    LinkRegularity *regularities = NEW(LinkRegularity, span.count);
    regularity_describe(round->regularity, span, regularities);
    for (int32_t f = fragments.first; f < fragments.first + fragments.count; f++) {
        cast_votes(round, f, 1, votes);
        for (int32_t l = links->first[f]; l < links->first[f + 1]; l++) {
            prefetch_target(round, MIN(l + LINKS_AHEAD, links->count - 1));
            LinkFeedback row;
            row.regularity = regularities[l - span.first];
            describe_competition(round, l, &row);
            describe_logic(round, l, &row);
            describe_bus(round, l, &row);
            row.votes = votes_for(round, l, votes);
            copy_members(rows, &row, round->link_offsets);
            rows += LENGTH(round->link_offsets);
        }
        cast_votes(round, f, 0, votes);
    }
    free(regularities);
}

Tensor *feedback_of_links(Tape *tape, const Feedback *feedback, Span fragments) {
    Span links = links_of(feedback->links, fragments);
    Tensor *rows = tape_tensor(tape, links.count, LENGTH(feedback->link_offsets));
    int32_t end = fragments.first + fragments.count;
#pragma omp parallel for schedule(dynamic) if (fragments.count > 4 * BLOCK_FRAGMENTS)
    for (int32_t f = fragments.first; f < end; f += BLOCK_FRAGMENTS)
        describe_links(feedback, (Span){f, MIN(BLOCK_FRAGMENTS, end - f)},
                       tensor_row(rows, feedback->links->first[f] - links.first));
    return rows;
}

Tensor *feedback_of_nodes(Tape *tape, const Feedback *feedback) {
    Tensor *rows =
        tape_tensor(tape, LENGTH(feedback->graph->nodes), LENGTH(feedback->node_offsets));
#pragma omp parallel for if (feedback->links->count > MANY_LINKS)
    for (int32_t f = 0; f < LENGTH(feedback->graph->fragments); f++)
        describe_nodes(feedback, f, rows);
    return rows;
}

VECTORISED static int32_t find_reverse(const Graph *graph, const Links *links, int32_t link) {
    int32_t target = link_target(graph, links, link), found = NONE;
    int32_t from = links->from[link], to = links->to[link];
    for (int32_t l = links->first[target]; l < links->first[target + 1]; l++)
        found = MAX(found, ((links->to[l] == from) & (links->from[l] == to)) ? l : NONE);
    return found;
}

void feedback_update(Feedback *feedback, const Belief *belief, const float *same_net,
                     Random random) {
    const Links *links = feedback->links = &belief->links;
    feedback->probability = belief->probability;
    feedback->same_net = same_net;
    sampled_statistics_update(&feedback->statistics, feedback->graph, belief, random);
    regularity_update(feedback->regularity, belief, &feedback->statistics);
    free(feedback->reverse);
    feedback->reverse = NEW(int32_t, links->count);
#pragma omp parallel for if (links->count > MANY_LINKS)
    for (int32_t l = 0; l < links->count; l++)
        feedback->reverse[l] = find_reverse(feedback->graph, links, l);
}

// A node with too few neighbours stands in for the missing ones.
static void find_neighbours(const Graph *graph, bool of_sources, Neighbourhood *neighbourhoods) {
    Site *sites = NULL;
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++)
        if (graph->fragments[graph->nodes[n].fragment].is_source == of_sources)
            arrput(sites, ((Site){graph->nodes[n].at, n, graph->nodes[n].fragment}));
    PointTree tree = point_tree_new(sites);
#pragma omp parallel for if (tree.count > 8 * BLOCK_FRAGMENTS)
    for (int32_t s = 0; s < tree.count; s++) {
        Site site = tree.sites[s];
        Neighbour found[NEIGHBOURS];
        int32_t count =
            point_tree_nearest(&tree, (PointQuery){site.at, 1, 1, site.group}, found, NEIGHBOURS);
        for (int32_t i = 0; i < NEIGHBOURS; i++)
            neighbourhoods[site.id].nodes[i] = i < count ? found[i].id : site.id;
    }
    point_tree_free(&tree);
}

Feedback feedback_new(const Model *model, const Graph *graph) {
    Feedback feedback = {.graph = graph,
                         .node_offsets = offsets_of(model, NODE_FEEDBACK_PROPERTY, NODE_MEMBERS),
                         .link_offsets = offsets_of(model, LINK_FEEDBACK_PROPERTY, LINK_MEMBERS),
                         .neighbourhoods = NEW(Neighbourhood, LENGTH(graph->nodes)),
                         .statistics = sampled_statistics_new(graph),
                         .regularity = regularity_new(graph)};
    find_neighbours(graph, true, feedback.neighbourhoods);
    find_neighbours(graph, false, feedback.neighbourhoods);
    return feedback;
}

void feedback_free(Feedback *feedback) {
    regularity_free(feedback->regularity);
    sampled_statistics_free(&feedback->statistics);
    free(feedback->reverse);
    free(feedback->neighbourhoods);
    arrfree(feedback->link_offsets);
    arrfree(feedback->node_offsets);
}
