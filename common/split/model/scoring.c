#include "split/model/scoring.h"

#include "split/features/extraction.h"
#include "split/model/bands.h"
#include "split/model/calibration.h"
#include "split/model/feature_selection.h"
#include "split/model/inputs.h"
#include "split/model/specialists.h"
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
    return candidates;
}

// With the first specialist that is credible, or else with the last.
static Connection *score_with_specialist(Model *model, Graph *graph, int32_t fragment_count) {
    Connection *general = graph_score(model, graph), *special = NULL;
    if (!model->next)
        return general;
    do {
        model = model->next;
        arrfree(special);
        special = graph_score(model, graph);
    } while (model->next && !specialist_is_credible(general, special, fragment_count));
    Connection *candidates = specialist_blend(general, special, fragment_count);
    arrfree(special);
    arrfree(general);
    return candidates;
}

static bool any_knows_design(const Model *first, const Design *design) {
    for (const Model *model = first; model; model = model->next)
        if (model_knows_design(model, design))
            return true;
    return false;
}

static Connection *candidates_at_once(Model *model, Attack *attack) {
    for (const Model *each = model; each; each = each->next)
        if (lacks_known_features(each, &attack->features))
            features_complete(&attack->features, &attack->design);
    int32_t fragment_count = LENGTH(attack->design.fragments);
    Graph graph = graph_new(attack, architecture_of(model)->is_pairwise);
    design_free(&attack->design);
    Connection *candidates = score_with_specialist(model, &graph, fragment_count);
    graph_free(&graph);
    return candidates;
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
        bool is_known = any_knows_design(model, &attack.design);
        Connection *candidates =
            bands.graph.nodes ? bands_finish(&bands, &attack) : candidates_at_once(model, &attack);
        candidates_write(writer, candidates,
                         (Scoring){model->checksum, model->architecture, model->seed, is_known});
        arrfree(candidates);
    }
}
