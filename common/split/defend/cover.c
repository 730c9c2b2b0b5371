// To take a sink for another net's, the attacker needs a driver that suits the sink as well as its
// own does, and a sink that suits the driver. Nets are lifted in the order of what they add to both
// for each via, until more would be of little use.
#include "split/defend/cover.h"

#include <math.h>

#include "geom/point_tree.h"

static const double LEAST_WORTH = 7e-4; // in sinks hidden for each via
static const double MOST_CHANCE = 0.1;  // of a right guess, which a trained attacker about triples
static const double NO_RIVAL = 0.05;    // so that the first rival at one end counts for something
static const double ROUND_FACTOR = 0.8;

enum { NEAREST_DRIVERS = 48, NEAREST_SINKS = 128, MOST_TERMINALS = 16 };

// How well some pins suit the two ends of a connection, where its own other end counts as 1.
typedef struct {
    double drivers, sinks;
} Rivalry;

// A protected sink.
typedef struct {
    int32_t net;
    Point at, driver;
    Rivalry rivalry; // of all lifted nets
} Ward;

typedef struct {
    int32_t ward;
    Rivalry rivalry;
} Offer;

typedef struct {
    int32_t net;
    Offer *offers; // an stb_ds array
    int64_t vias;  // that it would add, at least
    double worth;  // as last reckoned; it can only fall
} CoverNet;

typedef struct {
    const Disguiser *disguiser;
    Ward *wards;
    CoverNet *nets; // at first, one for each of the DEF's
    Site *drivers, *sinks;
    bool has_overrun; // the budget
} Coverer;

static double chance_of_guess(Rivalry rivalry) {
    return 1 / (1 + sqrt((rivalry.drivers + NO_RIVAL) * (rivalry.sinks + NO_RIVAL)));
}

static Rivalry rivalry_sum(Rivalry a, Rivalry b) {
    return (Rivalry){a.drivers + b.drivers, a.sinks + b.sinks};
}

static void survey_net(Coverer *coverer, int32_t net, bool is_protected) {
    RouteTree tree = router_tree(coverer->disguiser->router, net);
    int32_t count = LENGTH(tree.terminals), split = coverer->disguiser->split;
    int64_t vias = -wiring_cost(&tree.wiring).vias;
    for (int32_t t = 0; t < count && count > 1 && (is_protected || count <= MOST_TERMINALS); t++) {
        Point at = terminal_centre(&tree, t);
        Site **sites = t ? &coverer->sinks : &coverer->drivers;
        Site site = {at, LENGTH(*sites), net};
        arrput(*sites, site);
        if (t && is_protected)
            arrput(coverer->wards, ((Ward){net, at, terminal_centre(&tree, 0)}));
        vias += MAX(split + 1 - tree.nodes[tree.terminals[t].node].level, 0);
    }
    coverer->nets[net].vias = MAX(vias, 0) + 1;
    route_tree_free(&tree);
}

static Rivalry *rivalry_offered(CoverNet *net, int32_t ward) {
    if (!net->offers || arrlast(net->offers).ward != ward)
        arrput(net->offers, ((Offer){ward}));
    return &arrlast(net->offers).rivalry;
}

static PointTree tree_of_copy(const Site *sites) {
    Site *copy = NULL;
    foreach (site, sites)
        arrput(copy, *site);
    return point_tree_new(copy);
}

static void collect_offers(Coverer *coverer) {
    const Disguiser *disguiser = coverer->disguiser;
    PointTree drivers = tree_of_copy(coverer->drivers), sinks = tree_of_copy(coverer->sinks);
    Neighbour near[NEAREST_SINKS];
    for (int32_t w = 0; w < LENGTH(coverer->wards); w++) {
        const Ward *ward = &coverer->wards[w];
        double own = disguise_affinity(disguiser, points_distance(ward->at, ward->driver));
        int32_t count = point_tree_nearest(&drivers, (PointQuery){ward->at, 1, 1, ward->net}, near,
                                           NEAREST_DRIVERS);
        for (int32_t i = 0; i < count; i++)
            rivalry_offered(&coverer->nets[coverer->drivers[near[i].id].group], w)->drivers +=
                disguise_affinity(disguiser, near[i].distance) / own;
        count = point_tree_nearest(&sinks, (PointQuery){ward->driver, 1, 1, ward->net}, near,
                                   NEAREST_SINKS);
        for (int32_t i = 0; i < count; i++)
            rivalry_offered(&coverer->nets[coverer->sinks[near[i].id].group], w)->sinks +=
                disguise_affinity(disguiser, near[i].distance) / own;
    }
    point_tree_free(&drivers);
    point_tree_free(&sinks);
}

static void take_offers(Coverer *coverer, CoverNet *net) {
    foreach (offer, net->offers) {
        Ward *ward = &coverer->wards[offer->ward];
        ward->rivalry = rivalry_sum(ward->rivalry, offer->rivalry);
    }
    arrfree(net->offers);
}

static double worth_of(const Coverer *coverer, const CoverNet *net) {
    double gain = 0;
    foreach (offer, net->offers) {
        Rivalry present = coverer->wards[offer->ward].rivalry;
        gain += chance_of_guess(present) - chance_of_guess(rivalry_sum(present, offer->rivalry));
    }
    return gain / (double)net->vias;
}

static double mean_chance(const Coverer *coverer) {
    double sum = 0;
    foreach (ward, coverer->wards)
        sum += chance_of_guess(ward->rivalry);
    return sum / MAX(LENGTH(coverer->wards), 1);
}

static int by_worth(const void *left, const void *right) {
    const CoverNet *a = left, *b = right;
    return a->worth != b->worth ? COMPARE(b->worth, a->worth) : COMPARE(a->net, b->net);
}

static void try_net(Coverer *coverer, CoverNet *net, Budget *budget) {
    int32_t mark = router_mark(budget->router);
    disguise_net(coverer->disguiser, net->net, true); // another will do if this one is hard
    coverer->has_overrun |= !budget_holds(budget);
    if (budget_admit(budget, net->net, mark))
        take_offers(coverer, net);
    arrfree(net->offers);
    net->worth = 0;
}

static void lift_best(Coverer *coverer, Budget *budget) {
    foreach (net, coverer->nets)
        net->worth = worth_of(coverer, net);
    SORT(coverer->nets, by_worth);
    while (coverer->nets->worth >= LEAST_WORTH && !budget_is_spent(budget)) {
        double bar = MAX(ROUND_FACTOR * coverer->nets->worth, LEAST_WORTH);
        for (int32_t i = 0; i < LENGTH(coverer->nets) && !budget_is_spent(budget); i++) {
            CoverNet *net = &coverer->nets[i];
            if (net->worth >= bar)
                net->worth = worth_of(coverer, net);
            if (net->worth >= bar)
                try_net(coverer, net, budget);
        }
        SORT(coverer->nets, by_worth);
    }
}

bool cover_nets(const Disguiser *disguiser, Budget *budget, const int32_t *protected) {
    int32_t count = LENGTH(router_layout(disguiser->router)->def->nets);
    Coverer coverer = {disguiser};
    bool *is_protected = NEW(bool, (size_t)count);
    foreach (net, protected)
        is_protected[*net] = true;
    for (int32_t net = 0; net < count; net++) {
        arrput(coverer.nets, ((CoverNet){net, .vias = 1}));
        if (is_protected[net] || !router_lock_reason(disguiser->router, net))
            survey_net(&coverer, net, is_protected[net]);
    }
    collect_offers(&coverer);
    foreach (net, protected)
        take_offers(&coverer, &coverer.nets[*net]);
    lift_best(&coverer, budget);
    bool is_enough = !coverer.has_overrun || mean_chance(&coverer) <= MOST_CHANCE;

    foreach (net, coverer.nets)
        arrfree(net->offers);
    arrfree(coverer.nets);
    arrfree(coverer.wards);
    arrfree(coverer.drivers);
    arrfree(coverer.sinks);
    free(is_protected);
    return is_enough;
}
