#include "split/model/scoring.h"

#include "split/model/calibration.h"
#include "split/model/inputs.h"
#include "split/model/training_record.h"

Connection *graph_candidates(Model *model, const Graph *graph) {
    if (graph->links.count == 0)
        return NULL;
    Belief belief = architecture_of(model)->predict(model, graph);
    Connection *candidates = forest_candidates(graph, &belief);
    belief_free(&belief);
    return candidates;
}

void split_score(Reader *reader, Writer *writer, Model *model) {
    const Architecture *architecture = architecture_of(model);
    AttackStream stream = {reader, writer,
                           .needs = PART_FEATURES | (architecture->reads_images ? PART_IMAGES : 0),
                           .drops = PART_FEATURES | PART_IMAGES | PART_CANDIDATES | PART_CHOICES};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        Graph graph = graph_new(&attack, architecture->is_pairwise);
        bool is_known = model_knows_design(model, &attack.design);
        design_free(&attack.design);
        graph.inputs->is_for_one_pass = true;
        inputs_bind(model, &graph);
        Connection *candidates = graph_candidates(model, &graph);
        calibration_apply(model, candidates);
        candidates_write(writer, candidates, is_known);
        arrfree(candidates);
        graph_free(&graph);
    }
}
