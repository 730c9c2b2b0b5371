#include "split/model/prediction.h"

#include "split/model/calibration.h"
#include "split/model/inputs.h"

static const float LEAST_LIKELY = 0.002F;

Connection *graph_candidates(Model *model, const Graph *graph, LikelyPair **likely) {
    if (graph->links.count == 0)
        return NULL;
    Belief belief = architecture_of(model)->predict(model, graph);
    for (int32_t l = 0; likely && l < belief.links.count; l++)
        if (belief.probability[l] > LEAST_LIKELY)
            arrput(*likely,
                   ((LikelyPair){link_pair(graph, &belief.links, l), belief.probability[l]}));
    Connection *candidates = forest_candidates(graph, &belief);
    belief_free(&belief);
    return candidates;
}

Connection *graph_score(Model *model, Graph *graph, LikelyPair **likely) {
    inputs_bind(model, graph);
    Connection *candidates = graph_candidates(model, graph, likely);
    calibration_apply(model, candidates);
    return candidates;
}
