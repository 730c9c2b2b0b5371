#include "split/model/bands.h"

#include "split/design/design_check.h"
#include "split/model/calibration.h"
#include "split/model/feature_selection.h"
#include "split/model/inputs.h"

// A band is a third of the limit, because frag2feat still holds its memory while bands are scored.
enum { FEWEST_BANDS = 3 };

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

// Judged by how far through the virtual pins the pairs have come, so that few need be held.
static bool has_too_many_pairs(const Bands *bands, const Attack *attack) {
    const Pair *pairs = attack->features.pairs;
    int64_t pins_so_far = (int64_t)arrlast(pairs).from + 1;
    return arrlen(pairs) * arrlen(attack->design.virtual_pins) > bands->most_pairs * pins_so_far;
}

void bands_take_pairs(Attack *attack, void *context) {
    Bands *bands = context;
    const Pair *pairs = attack->features.pairs;
    if (LENGTH(pairs) <= bands->most_pairs / FEWEST_BANDS ||
        lacks_known_features(bands->model, &attack->features))
        return;
    if (!bands->graph.nodes) {
        if (!has_too_many_pairs(bands, attack))
            return;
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

Connection *bands_finish(Bands *bands, Attack *attack) {
    Graph *graph = &bands->graph;
    score_band(bands, attack, LENGTH(attack->features.pairs));
    features_free(&attack->features);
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
