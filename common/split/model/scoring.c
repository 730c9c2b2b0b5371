#include "split/model/scoring.h"

#include "split/features/extraction.h"
#include "split/model/bands.h"
#include "split/model/fallback.h"
#include "split/model/feature_selection.h"
#include "split/model/prediction.h"
#include "split/model/specialists.h"
#include "split/model/training_record.h"

static AttackStream stream_for(const Model *model, Reader *reader, Writer *writer) {
    return (AttackStream){.reader = reader,
                          .writer = writer,
                          .needs = PART_FEATURES |
                                   (architecture_of(model)->reads_images ? PART_IMAGES : 0),
                          .drops = PART_FEATURES | PART_IMAGES | PART_CANDIDATES | PART_CHOICES};
}

static bool any_knows_design(const Model *first, const Design *design) {
    for (const Model *model = first; model; model = model->next)
        if (model_knows_design(model, design))
            return true;
    return false;
}

static Graph graph_for(const Model *model, Attack *attack) {
    for (const Model *each = model; each; each = each->next)
        if (lacks_known_features(each, &attack->features))
            features_complete(&attack->features, &attack->design);
    return graph_new(attack, architecture_of(model)->is_pairwise);
}

static Connection *candidates_at_once(Model *model, Attack *attack) {
    Graph graph = graph_for(model, attack);
    Connection *candidates = score_with_specialists(model, &graph, &attack->design);
    graph_free(&graph);
    return candidates;
}

void split_score(Reader *reader, Writer *writer, Model *model, SplitScoring options) {
    const Architecture *architecture = architecture_of(model);
    Bands bands = {.model = model, .most_pairs = options.most_pairs};
    AttackStream stream = stream_for(model, reader, writer);
    stream.take_pairs = architecture->reads_images ? NULL : bands_take_pairs; // images come last
    stream.context = &bands;
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        const char *unread = unread_added_feature(model, &attack.features);
        if (unread)
            note("%s: the model does not read the added feature '%s'; train one on such a stream",
                 attack.design.name, unread);
        if (bands.graph.nodes && model->next)
            note("%s: scored in bands by the first network alone, which recovers less; raise "
                 "--band if there is the memory",
                 attack.design.name);
        Scoring scoring = {model->checksum, model->architecture, model->seed,
                           any_knows_design(model, &attack.design)};
        Connection *candidates =
            bands.graph.nodes ? bands_finish(&bands, &attack) : candidates_at_once(model, &attack);
        scoring.fell_back = options.may_fall_back && !architecture->is_pairwise &&
                            fall_back_on_flow(&attack.design, &candidates);
        if (scoring.fell_back)
            note("%s: the model accounts for fewer sources than network flow; mixing in the "
                 "flow's choices",
                 attack.design.name);
        design_free(&attack.design);
        candidates_write(writer, candidates, scoring);
        arrfree(candidates);
    }
}

void split_remainder(Reader *reader, Writer *writer, Model *model) {
    AttackStream stream = stream_for(model, reader, writer);
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        Graph graph = graph_for(model, &attack);
        LikelyPair *likely = NULL;
        Connection *candidates = graph_score(model, &graph, &likely);
        Features remainder = features_of_remainder(&attack.design, &graph.inputs->features, likely);
        features_write(writer, &remainder);
        features_free(&remainder);
        arrfree(candidates);
        arrfree(likely);
        graph_free(&graph);
    }
}
