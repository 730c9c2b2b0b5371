#include "split/model/scoring.h"

#include "split/features/extraction.h"
#include "split/model/bands.h"
#include "split/model/calibration.h"
#include "split/model/feature_selection.h"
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

Connection *graph_score(Model *model, Graph *graph) {
    inputs_bind(model, graph);
    Connection *candidates = graph_candidates(model, graph);
    calibration_apply(model, candidates);
    graph_free(graph);
    return candidates;
}

static Connection *candidates_at_once(Model *model, Attack *attack) {
    if (lacks_known_features(model, &attack->features))
        features_complete(&attack->features, &attack->design);
    Graph graph = graph_new(attack, architecture_of(model)->is_pairwise);
    design_free(&attack->design);
    return graph_score(model, &graph);
}

void split_score(Reader *reader, Writer *writer, Model *model, int32_t band_pairs) {
    bool reads_images = architecture_of(model)->reads_images; // they come after all the pairs
    Bands bands = {.model = model, .band_pairs = band_pairs};
    AttackStream stream = {.reader = reader,
                           .writer = writer,
                           .needs = PART_FEATURES | (reads_images ? PART_IMAGES : 0),
                           .drops = PART_FEATURES | PART_IMAGES | PART_CANDIDATES | PART_CHOICES,
                           .take_pairs = reads_images ? NULL : bands_take_pairs,
                           .context = &bands};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        const char *unread = unread_added_feature(model, &attack.features);
        if (unread)
            note("%s: the model does not read the added feature '%s'; train one on such a stream",
                 attack.design.name, unread);
        bool is_known = model_knows_design(model, &attack.design);
        Connection *candidates =
            bands.graph.nodes ? bands_finish(&bands, &attack) : candidates_at_once(model, &attack);
        candidates_write(writer, candidates,
                         (Scoring){model->checksum, model->architecture, model->seed, is_known});
        arrfree(candidates);
    }
}
