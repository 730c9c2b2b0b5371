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

// Whether the general model expects nearly as much of the specialist's answers as of its own.
static bool is_credible(const Connection *general, const Connection *special,
                        int32_t fragment_count) {
    return expected_hits(general, special, fragment_count) + FORGIVEN_SINKS >=
           LEAST_CREDIT * expected_hits(general, general, fragment_count);
}

static Connection *ask(Model *specialist, Graph *graph, const Design *design,
                       const LikelyPair *likely) {
    if (!model_has_value(specialist, PIN_FEATURES_PROPERTY, SETTLED_FEATURE))
        return graph_score(specialist, graph, NULL);
    Features features = features_of_remainder(design, &graph->inputs->features, likely);
    Graph remainder = graph_with_pairs(graph, &features, architecture_of(specialist)->is_pairwise);
    Connection *candidates = graph_score(specialist, &remainder, NULL);
    graph_free(&remainder);
    return candidates;
}

Connection *score_with_specialist(Model *model, Graph *graph, const Design *design) {
    if (!model->next)
        return graph_score(model, graph, NULL);
    int32_t fragment_count = LENGTH(design->fragments);
    LikelyPair *likely = NULL;
    Connection *candidates = graph_score(model, graph, &likely), *special = NULL;
    do {
        model = model->next;
        arrfree(special);
        special = ask(model, graph, design, likely);
    } while (model->next && !is_credible(candidates, special, fragment_count));
    candidates_mix(&candidates, special, SPECIALIST_SHARE, fragment_count);
    arrfree(likely);
    return candidates;
}
