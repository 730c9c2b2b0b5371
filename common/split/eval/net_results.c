#include "split/eval/net_results.h"

static double certainty(const NetResult *net) {
    return net->uncut + (net->confidence > 0 ? net->confidence : 0);
}

static int compare_exposure(const void *a, const void *b) {
    const NetResult *first = a, *second = b;
    int order = COMPARE(net_exposed_pins(second), net_exposed_pins(first));
    order = order ? order : COMPARE(first->missed, second->missed);
    order = order ? order : COMPARE(certainty(second), certainty(first));
    return order ? order : COMPARE(first->driver, second->driver);
}

// A result for each fragment, of which those that hold a driver count.
static NetResult *tally_by_source(const Attack *attack) {
    const Design *design = &attack->design;
    NetResult *nets = NEW(NetResult, arrlenu(design->fragments));
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        int32_t source = attack->key.fragments[f].source;
        if (source != NONE)
            *(source == f ? &nets[source].uncut : &nets[source].missed) +=
                fragment_sink_pins(design, f);
    }
    foreach (choice, attack->choices) {
        if (attack->key.fragments[choice->sink].source != choice->source)
            continue;
        int32_t pins = fragment_sink_pins(design, choice->sink);
        nets[choice->source].missed -= pins;
        nets[choice->source].recovered += pins;
        nets[choice->source].confidence += pins * (double)choice->probability;
    }
    return nets;
}

NetResult *net_results(const Attack *attack) {
    NetResult *tallies = tally_by_source(attack), *nets = NULL;
    for (int32_t f = 0; f < LENGTH(attack->design.fragments); f++) {
        NetResult net = tallies[f];
        net.driver = fragment_driver(&attack->design, f);
        if (net.driver != NONE && key_selects(&attack->key, f) &&
            net.uncut + net.recovered + net.missed > 0)
            arrput(nets, net);
    }
    free(tallies);
    SORT(nets, compare_exposure);
    return nets;
}
