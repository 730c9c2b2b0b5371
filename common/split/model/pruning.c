#include "split/model/pruning.h"

#include <math.h>

#include "base/threads.h"
#include "nn/batches.h"
#include "nn/dense.h"
#include "nn/lanes.h"
#include "split/model/inputs.h"
#include "split/model/loss.h"

enum { WIDTH = 16, KEPT_A_FRAGMENT = 16, KEPT_A_NODE = 4, BLOCK_LINKS = 2048 };

typedef struct {
    const Graph *graph;
    Tensor *as_query, *as_target;
} Pruner;

static Tensor *logits_of(Tape *tape, const void *context, Span span) {
    const Pruner *pruner = context;
    const Links *links = &pruner->graph->links;
    Dense hidden = {WIDTH,
                    RELU,
                    {inputs_of_links(tape, pruner->graph, links, span)},
                    {{pruner->as_query, links->from + span.first},
                     {pruner->as_target, links->to + span.first}}};
    return nn_dense(tape, "screen.logit",
                    (Dense){1, LINEAR, {nn_dense(tape, "screen.hidden", hidden)}});
}

static void learn(const Graph *graph, Tensor *logits, float loss_scale) {
    float *probability = NEW(float, graph->links.count);
    softmax(logits->value, link_groups(graph, &graph->links, true), probability);
    chain_loss(graph, &(Belief){graph->links, probability}, logits, loss_scale);
    free(probability);
}

ALWAYS_INLINE int32_t count_passing(const float *scores, int32_t count, float threshold) {
    int32_t passing = 0;
    for (int32_t i = 0; i < count; i++)
        passing += scores[i] >= threshold;
    return passing;
}

// A score that `quota` of them reach, or more if there are ties. Counting vectorises, so bisection
// beats sorting.
VECTORISED static float threshold_for(const float *scores, int32_t count, int32_t quota) {
    float low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < count; i++) {
        low = MIN(low, scores[i]);
        high = MAX(high, scores[i]);
    }
    for (int halvings = 0; count > quota && halvings < 24; halvings++) {
        float middle = (low + high) / 2;
        int32_t passing = count_passing(scores, count, middle);
        *(passing >= quota ? &low : &high) = middle;
        if (passing == quota)
            break;
    }
    return low;
}

static int32_t quota_of(const Graph *graph, int32_t fragment) {
    return KEPT_A_FRAGMENT + KEPT_A_NODE * graph->fragments[fragment].nodes.count;
}

static Links best_links(const Graph *graph, const float *scores) {
    const Links *all = &graph->links;
    Links kept = links_new(graph, KEPT_A_FRAGMENT * LENGTH(graph->fragments) +
                                      KEPT_A_NODE * LENGTH(graph->nodes));
    float *thresholds = NEW(float, LENGTH(graph->fragments));
#pragma omp parallel for if (all->count > MANY_LINKS)
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        Span own = links_of(all, (Span){f, 1});
        thresholds[f] = threshold_for(scores + own.first, own.count, quota_of(graph, f));
        kept.first[f + 1] =
            MIN(count_passing(scores + own.first, own.count, thresholds[f]), quota_of(graph, f));
    }
    links_finish(&kept, graph);
#pragma omp parallel for if (all->count > MANY_LINKS)
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        for (int32_t l = all->first[f], place = kept.first[f]; place < kept.first[f + 1]; l++)
            if (scores[l] >= thresholds[f])
                links_set(&kept, place++, all->from[l], all->to[l], all->pair[l]);
    free(thresholds);
    return kept;
}

Links prune_links(Tape *tape, const Graph *graph, Tensor *nodes, float loss_scale) {
    Pruner pruner = {graph, nn_dense(tape, "screen.asker", (Dense){WIDTH, LINEAR, {nodes}})};
    pruner.as_target = nn_dense(tape, "screen.target", (Dense){WIDTH, LINEAR, {nodes}});
    Tensor *logits =
        nn_in_batches(tape, (Batches){logits_of, &pruner, graph->links.count, 1, 1, BLOCK_LINKS});
    if (tape->mode == TAPE_TRAINING)
        learn(graph, logits, loss_scale);
    Links kept = best_links(graph, logits->value);
    tape_release(tape, logits);
    tape_release(tape, pruner.as_query);
    tape_release(tape, pruner.as_target);
    return kept;
}
