#include "split/model/loss.h"

#include <math.h>

#include "base/array.h"

static const double STEP_DISCOUNT = 0.9; // favours short chains, and makes cycles cost something
static const double LEAST_PROBABILITY = 1e-5; // no true link is ever given up for good
static const double ARRIVAL_BEYOND = 0.3;     // a guess, for fragments outside the window
static const double PINLESS_WORTH = 0.25;     // against a sink pin
enum { SWEEPS = 16, BLOCK_FRAGMENTS = 256 };

bool counts_in_loss(const GraphFragment *fragment) {
    return fragment->net != NONE && !fragment->held_out && !fragment->is_outside &&
           !fragment->is_source;
}

bool link_is_true(const Graph *graph, const Links *links, int32_t link) {
    int32_t net = graph->fragments[graph->nodes[links->from[link]].fragment].net;
    return net != NONE && net == graph->fragments[link_target(graph, links, link)].net;
}

typedef struct {
    int32_t link, from, to; // `from` and `to` are fragments
    double chance;
} Hop;

static bool is_hop(const Graph *graph, const GraphFragment *from, int32_t to) {
    const GraphFragment *target = &graph->fragments[to];
    return target->net == from->net &&
           !(target->is_outside && target->source_distance >= from->source_distance);
}

static Hop *true_hops(const Graph *graph, const Belief *belief) {
    const Links *links = &belief->links;
    int32_t count = LENGTH(graph->fragments), blocks = howmany(count, BLOCK_FRAGMENTS);
    Hop **lists = NEW(Hop *, blocks), *hops = NULL;
#pragma omp parallel for schedule(dynamic) if (links->count > MANY_LINKS)
    for (int32_t b = 0; b < blocks; b++)
        for (int32_t f = b * BLOCK_FRAGMENTS; f < MIN(count, (b + 1) * BLOCK_FRAGMENTS); f++) {
            const GraphFragment *fragment = &graph->fragments[f];
            int32_t end = counts_in_loss(fragment) ? links->first[f + 1] : 0;
            for (int32_t l = links->first[f]; l < end; l++)
                if (is_hop(graph, fragment, link_target(graph, links, l)))
                    arrput(lists[b],
                           ((Hop){l, f, link_target(graph, links, l),
                                  STEP_DISCOUNT * (belief->probability[l] + LEAST_PROBABILITY)}));
        }
    JOIN_LISTS(hops, lists, blocks);
    return hops;
}

// Sweeps in alternating directions, so that news travels far in few of them.
static double *arrival_chances(const Graph *graph, const Hop *hops) {
    double *arrival = NEW(double, LENGTH(graph->fragments));
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        arrival[f] =
            graph->fragments[f].is_outside ? ARRIVAL_BEYOND : graph->fragments[f].is_source;
    int32_t count = LENGTH(hops);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int32_t i = 0, last = NONE; i < count; i++) {
            const Hop *hop = &hops[sweep % 2 ? count - 1 - i : i];
            if (hop->from != last)
                arrival[last = hop->from] = 0;
            arrival[hop->from] += hop->chance * arrival[hop->to];
        }
    return arrival;
}

// Turns each hop's chance into its chance among the walks that arrive.
static void condition_on_arrival(const Graph *graph, Hop *hops) {
    double *arrival = arrival_chances(graph, hops), *total = NEW(double, LENGTH(graph->fragments));
    foreach (hop, hops)
        total[hop->from] += hop->chance *= arrival[hop->to];
    foreach (hop, hops)
        hop->chance = total[hop->from] > 0 ? hop->chance / total[hop->from] : 0;
    free(total);
    free(arrival);
}

// How many sink pins' walks pass through each fragment.
static double *traffic_of(const Graph *graph, const Hop *hops) {
    int32_t count = LENGTH(graph->fragments);
    double *traffic = NEW(double, count), *moving = NEW(double, count);
    for (int32_t f = 0; f < count; f++)
        moving[f] = fmax(graph->fragments[f].sink_pins, PINLESS_WORTH);
    for (int sweep = 0; sweep < SWEEPS / 2; sweep++) {
        double *next = NEW(double, count);
        foreach (hop, hops)
            next[hop->to] += hop->chance * moving[hop->from];
        for (int32_t f = 0; f < count; f++)
            traffic[f] += moving[f];
        free(moving);
        moving = next;
    }
    free(moving);
    return traffic;
}

double chain_loss(const Graph *graph, const Belief *belief, Tensor *logits, float scale) {
    Hop *hops = true_hops(graph, belief);
    condition_on_arrival(graph, hops);
    double *traffic = traffic_of(graph, hops);
    float *target = NEW(float, belief->links.count), *none = NEW(float, LENGTH(graph->fragments));
    // The root damps the few trunks of large nets, which would otherwise drown the rest.
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        none[f] = counts_in_loss(&graph->fragments[f]) ? (float)sqrt(traffic[f]) : 0;
    foreach (hop, hops) {
        target[hop->link] = (float)(sqrt(traffic[hop->from]) * hop->chance);
        if (hop->chance > 0)
            none[hop->from] = 0;
    }
    double loss =
        softmax_loss(logits, link_groups(graph, &belief->links, true), target, none, scale);
    free(none);
    free(target);
    free(traffic);
    arrfree(hops);
    return loss;
}

double same_net_loss(const Graph *graph, const Links *links, Tensor *logits, float scale) {
    bool *label = NEW(bool, links->count);
    float *weight = NEW(float, links->count);
#pragma omp parallel for if (links->count > MANY_LINKS)
    for (int32_t l = 0; l < links->count; l++) {
        label[l] = link_is_true(graph, links, l);
        weight[l] = counts_in_loss(&graph->fragments[graph->nodes[links->from[l]].fragment]);
    }
    double loss = two_class_loss(logits, label, weight, scale);
    free(weight);
    free(label);
    return loss;
}
