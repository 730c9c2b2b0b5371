#include "split/model/scoring.h"

#include "split/design/design_check.h"
#include "split/features/extraction.h"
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

// What the bands of one design have given so far.
typedef struct {
    Model *model;
    int32_t band_pairs;
    Graph graph;        // of the whole design; it has no nodes before the first band
    Pair *likely;       // the network's links
    float *probability; // of each
    Links offered;      // all those from a sink to a source; they have only `first` and `to`
} Bands;

static void collect_band(Bands *bands, const Graph *band) {
    Belief belief = architecture_of(bands->model)->predict(bands->model, band);
    for (int32_t l = 0; l < belief.links.count; l++) {
        arrput(bands->likely, link_pair(band, &belief.links, l));
        arrput(bands->probability, belief.probability[l]);
    }
    belief_free(&belief);
}

static void collect_offers(Links *offered, const Graph *graph) {
    const Links *links = &graph->links;
    for (int32_t l = 0; l < links->count; l++) {
        int32_t sink = graph->nodes[links->from[l]].fragment;
        if (graph->fragments[link_target(graph, links, l)].is_source &&
            graph->fragments[sink].sink_pins > 0) {
            offered->first[sink + 1]++;
            arrput(offered->to, links->to[l]);
        }
    }
}

// Scores the first `count` pairs, which end with a whole fragment's, and removes them.
static void score_band(Bands *bands, Attack *attack, int32_t count) {
    Graph *graph = &bands->graph;
    Features *features = &attack->features;
    if (LENGTH(graph->nodes) != LENGTH(attack->design.virtual_pins))
        fail("%s: virtual pins follow the pairs; see fabveil-design(5)", attack->design.name);
    graph->inputs->features = *features; // lent for this band
    graph->links =
        links_from_pairs(graph, features->pairs, count, architecture_of(bands->model)->is_pairwise);
    inputs_bind(bands->model, graph);
    Graph band = graph_of_queries(graph);
    if (band.links.count > 0)
        collect_band(bands, &band);
    graph_free(&band);
    collect_offers(&bands->offered, graph);
    links_free(&graph->links);
    graph->inputs->features = (Features){0};
    arrdeln(features->pairs, 0, count);
    arrdeln(features->pair_codes, 0, count * arrlenu(features->pair_names));
}

static void start_bands(Bands *bands, Attack *attack) {
    features_check_pins(&attack->features, &attack->design);
    design_drop_wiring(&attack->design);
    bands->graph = graph_without_links(attack);
    bands->offered = (Links){.first = NEW(int32_t, LENGTH(bands->graph.fragments) + 1)};
}

static void score_full_band(Attack *attack, void *context) {
    Bands *bands = context;
    const Pair *pairs = attack->features.pairs;
    if (LENGTH(pairs) < bands->band_pairs || lacks_known_features(bands->model, &attack->features))
        return;
    if (!bands->graph.nodes) {
        if (design_invalid_row(&attack->design).list)
            return; // it is refused once it has been read
        start_bands(bands, attack);
    }
    features_check_pairs(&attack->features, &attack->design);
    const VirtualPin *pins = attack->design.virtual_pins;
    int32_t count = LENGTH(pairs), unfinished = pins[pairs[count - 1].from].fragment;
    while (count > 0 && pins[pairs[count - 1].from].fragment == unfinished)
        count--;
    score_band(bands, attack, count);
}

static Connection *candidates_of_bands(Bands *bands, Attack *attack) {
    Graph *graph = &bands->graph;
    score_band(bands, attack, LENGTH(attack->features.pairs));
    features_free(&attack->features);
    design_free(&attack->design);
    graph->links = bands->offered;
    links_finish(&graph->links, graph);
    Belief belief = {links_from_pairs(graph, bands->likely, LENGTH(bands->likely), false),
                     bands->probability};
    arrfree(bands->likely);
    Connection *candidates = forest_candidates(graph, &belief);
    calibration_apply(bands->model, candidates);
    links_free(&belief.links);
    arrfree(bands->probability);
    arrfree(graph->links.to);
    graph_free(graph);
    *graph = (Graph){0};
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
                           .take_pairs = reads_images ? NULL : score_full_band,
                           .context = &bands};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        const char *unread = unread_added_feature(model, &attack.features);
        if (unread)
            note("%s: the model does not read the added feature '%s'; train one on such a stream",
                 attack.design.name, unread);
        bool is_known = model_knows_design(model, &attack.design);
        Connection *candidates = bands.graph.nodes ? candidates_of_bands(&bands, &attack)
                                                   : candidates_at_once(model, &attack);
        candidates_write(writer, candidates,
                         (Scoring){model->checksum, model->architecture, model->seed, is_known});
        arrfree(candidates);
    }
}
