#include "split/model/sampled_statistics.h"

#include <math.h>
#include <string.h>

static const float ANCHORED_BEYOND = 0.8F; // a guess, for a tree that leaves the window
enum { LOCATED_ROOTS = 8 };

static void count_types(TypeCounts *types, uint8_t query, uint8_t target, float probability) {
    types->joint[query][target] += probability;
    types->outgoing[query] += probability;
    types->incoming[target] += probability;
    types->total += probability;
}

static void offer_partner(NodeStatistics *node, int32_t partner, float probability) {
    if (probability > node->partner_probability) {
        node->partner = partner;
        node->partner_probability = probability;
    }
}

// Leaves in `pull` what each node's own links do, for share_pulls().
static void sum_links(SampledStatistics *statistics, const Graph *graph, const Belief *belief) {
    const Links *links = &belief->links;
    for (int32_t l = 0; l < links->count; l++) {
        NodeStatistics *query = &statistics->nodes[links->from[l]],
                       *target = &statistics->nodes[links->to[l]];
        float p = belief->probability[l];
        Direction direction = link_direction(graph, links, l);
        query->outgoing += p;
        query->pull = direction_plus(query->pull, p, direction);
        offer_partner(query, links->to[l], p);
        offer_partner(target, links->from[l], p);
        target->incoming += p;
        target->runner_up = MAX(target->runner_up, MIN(p, target->strongest));
        target->strongest = MAX(target->strongest, p);
        target->arrivals = direction_plus(target->arrivals, p, direction);
        count_types(statistics->types, graph->nodes[links->from[l]].type,
                    graph->nodes[links->to[l]].type, p);
    }
}

// A placer puts a cell where its nets' pulls cancel, so the others hint at where one net goes.
static void share_pulls(SampledStatistics *statistics, const Graph *graph) {
    Direction *total = NEW(Direction, graph->cell_count);
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++) {
        NodeStatistics *node = &statistics->nodes[n];
        Direction own = direction_plus(node->pull, -1, node->arrivals);
        node->pull = (Direction){clamped(1, own.x), clamped(1, own.y)};
        total[graph->nodes[n].cell] = direction_plus(total[graph->nodes[n].cell], 1, node->pull);
    }
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++)
        statistics->nodes[n].pull =
            direction_plus(total[graph->nodes[n].cell], -1, statistics->nodes[n].pull);
    free(total);
}

static void add_sibling(Siblings *siblings, const Graph *graph, int32_t fragment) {
    bool is_output = graph->fragments[fragment].is_source;
    int32_t *list = is_output ? siblings->outputs : siblings->inputs;
    int32_t *count = is_output ? &siblings->output_count : &siblings->input_count;
    if (*count < MOST_SIBLINGS && (*count == 0 || list[*count - 1] != fragment))
        list[(*count)++] = fragment;
}

static void find_siblings(SampledStatistics *statistics, const Graph *graph) {
    // Each cell's nodes form a list. Numbers are stored plus 1, so that 0 ends it.
    int32_t *latest = NEW(int32_t, graph->cell_count),
            *earlier = NEW(int32_t, LENGTH(graph->nodes));
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++) {
        const Node *node = &graph->nodes[n];
        earlier[n] = latest[node->cell];
        latest[node->cell] = n + 1;
        for (int32_t other = earlier[n] - 1, seen = 0; other >= 0 && seen < MOST_SIBLINGS;
             other = earlier[other] - 1, seen++) {
            if (graph->nodes[other].fragment == node->fragment)
                continue;
            add_sibling(&statistics->nodes[n].siblings, graph, graph->nodes[other].fragment);
            add_sibling(&statistics->nodes[other].siblings, graph, node->fragment);
        }
    }
    free(earlier);
    free(latest);
}

static void measure_trees(SampledStatistics *statistics, const Graph *graph) {
    struct Tree {
        float size, anchored;
    } *trees = NEW(struct Tree, LENGTH(graph->fragments));
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        const GraphFragment *fragment = &graph->fragments[f];
        trees[f].anchored = fragment->is_outside ? ANCHORED_BEYOND : (float)fragment->is_source;
        for (int s = 0; fragment->sink_pins > 0 && s < FOREST_SAMPLES; s++)
            trees[roots_of(statistics, f)[s]].size += (float)fragment->sink_pins / FOREST_SAMPLES;
    }
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        struct Tree sum = {0};
        for (int s = 0; s < FOREST_SAMPLES; s++) {
            sum.size += trees[roots_of(statistics, f)[s]].size;
            sum.anchored += trees[roots_of(statistics, f)[s]].anchored;
        }
        foreach (node, statistics->nodes, graph->fragments[f].nodes) {
            node->anchored = sum.anchored / FOREST_SAMPLES;
            node->net_size = logf(1 + sum.size / FOREST_SAMPLES);
        }
    }
    free(trees);
}

static float log_pitches(const Graph *graph, float length) {
    return copysignf(logf(1 + fabsf(length) / (4 * (float)graph->pitch)), length) / 2;
}

static void locate_roots(SampledStatistics *statistics, const Graph *graph) {
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        Point here = graph->nodes[graph->fragments[f].nodes.first].at;
        Direction way = {0};
        float distance = 0;
        for (int s = 0; s < LOCATED_ROOTS; s++) {
            const GraphFragment *root = &graph->fragments[roots_of(statistics, f)[s]];
            Point there = root->is_source ? graph->nodes[root->nodes.first].at : here;
            Direction step = {(float)(there.x - here.x), (float)(there.y - here.y)};
            way = direction_plus(way, 1.0F / LOCATED_ROOTS, step);
            distance += (fabsf(step.x) + fabsf(step.y)) / LOCATED_ROOTS;
        }
        foreach (node, statistics->nodes, graph->fragments[f].nodes) {
            node->to_root = (Direction){log_pitches(graph, way.x), log_pitches(graph, way.y)};
            node->root_distance = log_pitches(graph, distance);
        }
    }
}

SampledStatistics sampled_statistics_new(const Graph *graph) {
    SampledStatistics statistics = {.nodes = NEW(NodeStatistics, LENGTH(graph->nodes)),
                                    .types = NEW(TypeCounts, 1)};
    find_siblings(&statistics, graph);
    return statistics;
}

void sampled_statistics_update(SampledStatistics *statistics, const Graph *graph,
                               const Belief *belief, Random random) {
    free(statistics->roots);
    statistics->roots = forest_roots(graph, belief, FOREST_SAMPLES, random);
    memset(statistics->types, 0, sizeof(TypeCounts));
    for (int32_t n = 0; n < LENGTH(graph->nodes); n++)
        memset(&statistics->nodes[n], 0, offsetof(NodeStatistics, siblings));
#pragma omp parallel sections if (belief->links.count > MANY_LINKS)
    {
#pragma omp section
        {
            sum_links(statistics, graph, belief);
            share_pulls(statistics, graph);
        }
#pragma omp section
        {
            locate_roots(statistics, graph);
            measure_trees(statistics, graph);
        }
    }
}

void sampled_statistics_free(SampledStatistics *statistics) {
    free(statistics->nodes);
    free(statistics->roots);
    free(statistics->types);
}
