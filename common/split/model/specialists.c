#include "split/model/specialists.h"

#include "split/features/extraction.h"
#include "split/model/inputs.h"
#include "split/model/prediction.h"

// Nearly all plain layouts are above this, and those disguised throughout are below.
static const double LEAST_CREDIT = 0.92;
// In a small layout, a few disputed sinks are no evidence of a disguise.
static const double FORGIVEN_SINKS = 3;
static const float SPECIALIST_SHARE = 2.0F / 3;

// How many sinks the general model expects to be right, if each takes the first of its `answers`.
static double expected_hits(const Connection *general, const Connection *answers,
                            int32_t fragment_count) {
    int32_t *first = connections_index(answers, fragment_count);
    double hits = 0;
    foreach (belief, general) {
        int32_t best = first[belief->sink];
        if (best < first[belief->sink + 1] && answers[best].source == belief->source)
            hits += belief->probability;
    }
    free(first);
    return hits;
}

static bool attacks_remainder(const Model *model) {
    return model && model_has_value(model, PIN_FEATURES_PROPERTY, SETTLED_FEATURE);
}

static Connection *score_remainder(Model *model, const Graph *graph, const Design *design,
                                   const LikelyPair *likely) {
    Features features = features_of_remainder(design, &graph->inputs->features, likely);
    Graph remainder = graph_with_pairs(graph, &features, architecture_of(model)->is_pairwise);
    Connection *candidates = graph_score(model, &remainder, NULL);
    graph_free(&remainder);
    return candidates;
}

static bool is_credible(double hits, double hits_to_match) {
    return hits + FORGIVEN_SINKS >= LEAST_CREDIT * hits_to_match;
}

// Unless `special` is credible, the answers of the `rivals` replace it, if they are no worse.
static Connection *challenge(Connection *special, const Connection *general, Model *rivals,
                             Graph *graph, const Design *design) {
    int32_t count = LENGTH(design->fragments);
    double hits = expected_hits(general, special, count);
    if (is_credible(hits, expected_hits(general, general, count)))
        return special;
    Connection *other = score_with_specialists(rivals, graph, design);
    bool replaces = is_credible(expected_hits(general, other, count), hits);
    Connection *loser = replaces ? special : other;
    arrfree(loser);
    return replaces ? other : special;
}

Connection *score_with_specialists(Model *model, Graph *graph, const Design *design) {
    Model *next = model->next;
    LikelyPair *likely = NULL;
    Connection *general = graph_score(model, graph, attacks_remainder(next) ? &likely : NULL);
    if (!next)
        return general;
    Connection *special = attacks_remainder(next) ? score_remainder(next, graph, design, likely)
                                                  : graph_score(next, graph, NULL);
    arrfree(likely);
    if (next->next)
        special = challenge(special, general, next->next, graph, design);
    candidates_mix(&general, special, SPECIALIST_SHARE, LENGTH(design->fragments));
    return general;
}
