#include "split/defend/leaks.h"

#include "split/cut/cut.h"
#include "split/cut/def_nets.h"
#include "split/cut/whole_design.h"
#include "split/features/extraction.h"
#include "split/model/prediction.h"

static float *leaks_of_fragments(const Design *design, const AnswerKey *key, Model *model) {
    if (architecture_of(model)->reads_images)
        fail("%s: this model needs images, which are not drawn here; give another", model->source);
    float *leaks = NEW(float, arrlenu(design->fragments));
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        leaks[f] = design->fragments[f].kind != FRAGMENT_SINK;
    Attack attack = {.design = *design,
                     .features = features_compute(design, PAIR_RULE_WIDE, DEFAULT_CANDIDATE_COUNT)};
    Graph graph = graph_new(&attack, architecture_of(model)->is_pairwise);
    Connection *candidates = graph_score(model, &graph, NULL);
    graph_free(&graph);
    foreach (candidate, candidates)
        if (candidate->source == key->fragments[candidate->sink].source)
            leaks[candidate->sink] = candidate->probability;
    arrfree(candidates);
    return leaks;
}

float *leaks_measure(const Technology *technology, const Def *def, Model *model) {
    WholeDesign whole;
    Design design;
    AnswerKey key;
    whole_design_build(&whole, def, &technology->lef, &technology->liberty);
    design_cut(&whole.design, whole.lacks_pins, technology->split, &design, &key);
    whole_design_free(&whole);

    float *of_fragments = leaks_of_fragments(&design, &key, model);
    float *leaks = NEW(float, arrlenu(def->pin_nets) + arrlenu(def->ports));
    int32_t *terminals = def_terminals_of_pins(def, &technology->lef, &design);
    for (int32_t p = 0; p < LENGTH(design.pins); p++)
        if (terminals[p] != NOT_FOUND)
            leaks[terminals[p]] = of_fragments[design.pins[p].fragment];
    free(terminals);
    free(of_fragments);
    design_free(&design);
    answer_key_free(&key);
    return leaks;
}
