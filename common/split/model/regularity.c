#include "split/model/regularity.h"

#include <string.h>

#include "base/threads.h"
#include "split/features/feature_context.h"

enum { SLOTS_A_NODE = 48, FEWEST_SLOTS = 1 << 12, ROOTS_TRIED = 4, LINKS_AHEAD = 8 };
enum { MOST_WEIGHT = 2 }; // of a fragment's sinks, since only the nearest is known
static const float WEAKEST_COUNTED = 0.03F;
// Added to counts, so that a few cases prove little.
static const float PRIOR_COUNT = 0.5F, PRIOR_LINKS = 20, PRIOR_SHARE = 1e-3F;

// What is counted together. The first of each two describes a sink.
typedef enum {
    ROLE_AND_ROLE,
    TYPE_AND_SHAPE,
    TYPE_AND_DRIVER_TYPE,
    ROLE_AND_DRIVER_TYPE,
    TYPE_AND_DRIVER_ROLE,
    ROLE_AND_DRIVER_ROLE,
    TYPE_AND_NET,
    MASTER_AND_NET,
    ROLE_AND_NET,
    PAIRINGS
} Pairing;

typedef struct {
    uint32_t first, second;
} Couple;

typedef struct {
    float first[ROLES], second[ROLES], total; // there is no `second` for nets
} Margins;

typedef struct {
    float sum, count;
} Mean;

// A fragment's view of the tree that it most often belongs to.
typedef struct {
    int32_t root;
    float chance;
    float size; // as in NodeStatistics
    float members, surplus;
    CellRole driver_role;
    uint8_t driver_type;
    bool is_driven;
} Net;

struct Regularity {
    const Graph *graph;
    const Belief *belief;
    Net *nets; // for each fragment
    // Couples are hashed without a check: the few that collide only add a little noise.
    float *joint;
    uint32_t slots;
    struct {
        Margins margins[PAIRINGS];
        Mean size_by_type[NODE_TYPES], size_by_role[ROLES];
    } sums;
};

Regularity *regularity_new(const Graph *graph) {
    Regularity *regularity = NEW(Regularity, 1);
    regularity->graph = graph;
    regularity->nets = NEW(Net, LENGTH(graph->fragments));
    regularity->slots = FEWEST_SLOTS + SLOTS_A_NODE * (uint32_t)MIN(LENGTH(graph->nodes), 1 << 22);
    regularity->joint = NEW(float, regularity->slots);
    return regularity;
}

void regularity_free(Regularity *regularity) {
    free(regularity->joint);
    free(regularity->nets);
    free(regularity);
}

ALWAYS_INLINE float *joint_count(const Regularity *regularity, Pairing pairing, Couple couple) {
    uint64_t key = ((uint64_t)couple.second * ROLES + couple.first) * PAIRINGS + pairing;
    return &regularity->joint[(scramble(key) >> 32) * regularity->slots >> 32];
}

ALWAYS_INLINE void count_couples(Regularity *regularity, const Couple *couples, Pairing first,
                                 Pairing last, float weight) {
    for (Pairing pairing = first; pairing <= last; pairing++) {
        Margins *margins = &regularity->sums.margins[pairing];
        *joint_count(regularity, pairing, couples[pairing]) += weight;
        margins->first[couples[pairing].first] += weight;
        margins->total += weight;
        if (pairing < TYPE_AND_NET)
            margins->second[couples[pairing].second] += weight;
    }
}

ALWAYS_INLINE uint32_t bit_length(int32_t pitches) {
    return 32 - (uint32_t)__builtin_clz((uint32_t)MIN(pitches, UINT16_MAX / 4) + 1);
}

// The lengths by powers of four across the tracks and of two along them, and the direction.
ALWAYS_INLINE uint32_t shape_of(const Graph *graph, Point from, Point to) {
    uint32_t across = bit_length(abs(to.x - from.x) / graph->pitch);
    uint32_t along = bit_length(abs(to.y - from.y) / graph->pitch);
    return (across + (from.x != to.x)) / 2 << 6 | along << 2 | (uint32_t)(from.y < to.y) << 1 |
           (across > 2 && from.x < to.x);
}

// The two functions that follow each fill in their part of a couple for each pairing.
ALWAYS_INLINE void couples_of_link(const Graph *graph, const Node *query, const Node *target,
                                   Couple *couples) {
    couples[ROLE_AND_ROLE] = (Couple){query->role, target->role};
    couples[TYPE_AND_SHAPE] = (Couple){query->type, shape_of(graph, query->at, target->at)};
}

ALWAYS_INLINE void couples_of_net(const Node *sink, const Net *net, Couple *couples) {
    couples[TYPE_AND_DRIVER_TYPE] = (Couple){sink->type, net->driver_type};
    couples[ROLE_AND_DRIVER_TYPE] = (Couple){sink->role, net->driver_type};
    couples[TYPE_AND_DRIVER_ROLE] = (Couple){sink->type, net->driver_role};
    couples[ROLE_AND_DRIVER_ROLE] = (Couple){sink->role, net->driver_role};
    couples[TYPE_AND_NET] = (Couple){sink->sink_type, net->root};
    couples[MASTER_AND_NET] = (Couple){sink->sink_master, net->root};
    couples[ROLE_AND_NET] = (Couple){sink->sink_role, net->root};
}

static void count_links(Regularity *regularity) {
    const Graph *graph = regularity->graph;
    const Links *links = &regularity->belief->links;
    for (int32_t l = 0; l < links->count; l++) {
        float p = regularity->belief->probability[l];
        if (p < WEAKEST_COUNTED)
            continue;
        Couple couples[PAIRINGS];
        couples_of_link(graph, &graph->nodes[links->from[l]], &graph->nodes[links->to[l]], couples);
        count_couples(regularity, couples, ROLE_AND_ROLE, TYPE_AND_SHAPE, p);
    }
}

VECTORISED static Net likeliest_net(const Graph *graph, const SampledStatistics *statistics,
                                    int32_t fragment) {
    const int32_t *roots = roots_of(statistics, fragment);
    int32_t best = fragment, most = 0;
    for (int tried = 0; tried < ROOTS_TRIED; tried++) {
        int32_t count = 0;
        for (int s = 0; s < FOREST_SAMPLES; s++)
            count += roots[s] == roots[tried];
        best = count > most ? roots[tried] : best;
        most = MAX(most, count);
    }
    const GraphFragment *root = &graph->fragments[best];
    const Node *driver = &graph->nodes[root->nodes.first];
    return (Net){best,
                 (float)most / FOREST_SAMPLES,
                 statistics->nodes[graph->fragments[fragment].nodes.first].net_size,
                 .driver_role = driver->role,
                 .driver_type = driver->type,
                 .is_driven = root->is_source};
}

static void add_to_mean(Mean *mean, float value, float weight) {
    mean->sum += weight * value;
    mean->count += weight;
}

// Drawn towards `prior`, which counts as `weight` values.
ALWAYS_INLINE float mean_near(Mean mean, float prior, float weight) {
    return (mean.sum + weight * prior) / (mean.count + weight);
}

typedef struct {
    float members, sink_pins;
} TreeSize;

// Returns the size of each root's tree. The caller frees it.
static TreeSize *count_members(Regularity *regularity) {
    const Graph *graph = regularity->graph;
    TreeSize *sizes = NEW(TreeSize, LENGTH(graph->fragments));
    foreach (node, graph->nodes) {
        if (node->sinks == 0)
            continue;
        const GraphFragment *fragment = &graph->fragments[node->fragment];
        const Net *net = &regularity->nets[node->fragment];
        float share = net->chance / (float)fragment->nodes.count;
        float weight = share * (float)MIN(node->sinks, MOST_WEIGHT);
        sizes[net->root].members += weight;
        sizes[net->root].sink_pins += share * (float)node->sinks;
        Couple couples[PAIRINGS];
        couples_of_net(node, net, couples);
        count_couples(regularity, couples, TYPE_AND_NET, ROLE_AND_NET, weight);
        if (!net->is_driven || fragment->is_source)
            continue;
        count_couples(regularity, couples, TYPE_AND_DRIVER_TYPE, ROLE_AND_DRIVER_ROLE, share);
        add_to_mean(&regularity->sums.size_by_type[node->type], net->size, share);
        add_to_mean(&regularity->sums.size_by_role[node->role], net->size, share);
    }
    return sizes;
}

static void measure_nets(Regularity *regularity, const TreeSize *sizes) {
    const Graph *graph = regularity->graph;
    Mean by_driver[NODE_TYPES] = {0};
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        if (graph->fragments[f].is_source)
            add_to_mean(&by_driver[regularity->nets[f].driver_type],
                        log_scaled(sizes[f].sink_pins, 1), 1);
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        Net *net = &regularity->nets[f];
        net->members = sizes[net->root].members;
        if (net->is_driven)
            net->surplus = log_scaled(sizes[net->root].sink_pins, 1) -
                           mean_near(by_driver[net->driver_type], 0, 0);
    }
}

void regularity_update(Regularity *regularity, const Belief *belief,
                       const SampledStatistics *statistics) {
    const Graph *graph = regularity->graph;
    regularity->belief = belief;
#pragma omp parallel if (belief->links.count > MANY_LINKS)
    {
#pragma omp single nowait
        {
            memset(regularity->joint, 0, regularity->slots * sizeof(float));
            memset(&regularity->sums, 0, sizeof regularity->sums);
            count_links(regularity);
        }
#pragma omp for schedule(dynamic, 1024)
        for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
            regularity->nets[f] = likeliest_net(graph, statistics, f);
    }
    TreeSize *sizes = count_members(regularity);
    measure_nets(regularity, sizes);
    free(sizes);
}

// What a link is compared with.
typedef struct {
    const Node *query;
    const Net *own, *net; // the query's, and the target's
    float probability;
    Couple couples[PAIRINGS];
    const float *counts[PAIRINGS];
} Comparison;

// Starts to fetch the counts, which in a large design are seldom in the cache.
ALWAYS_INLINE void start_comparison(const Regularity *regularity, int32_t link, Comparison *next) {
    const Graph *graph = regularity->graph;
    const Node *query = &graph->nodes[regularity->belief->links.from[link]];
    const Node *target = &graph->nodes[regularity->belief->links.to[link]];
    const Net *net = &regularity->nets[target->fragment];
    next->query = query;
    next->own = &regularity->nets[query->fragment];
    next->net = net;
    next->probability = regularity->belief->probability[link];
    couples_of_link(graph, query, target, next->couples);
    couples_of_net(query, net, next->couples);
    for (Pairing pairing = 0; pairing < PAIRINGS; pairing++) {
        next->counts[pairing] = joint_count(regularity, pairing, next->couples[pairing]);
        __builtin_prefetch(next->counts[pairing]);
    }
}

// `own` is what the query added to the count, and must not vouch for itself with.
ALWAYS_INLINE float affinity_of(const Regularity *regularity, const Comparison *link,
                                Pairing pairing, float own) {
    const Margins *margins = &regularity->sums.margins[pairing];
    Couple couple = link->couples[pairing];
    float chance =
        margins->first[couple.first] * margins->second[couple.second] / (margins->total + 1);
    return above_chance(MAX(*link->counts[pairing] - own, 0) + PRIOR_COUNT, chance + PRIOR_COUNT);
}

ALWAYS_INLINE void compare_wire(const Regularity *regularity, const Comparison *link,
                                LinkRegularity *row) {
    const Margins *shapes = &regularity->sums.margins[TYPE_AND_SHAPE];
    float alike = MAX(shapes->second[link->couples[TYPE_AND_SHAPE].second] - link->probability, 0);
    row->role_affinity = affinity_of(regularity, link, ROLE_AND_ROLE, link->probability);
    row->shape_affinity = affinity_of(regularity, link, TYPE_AND_SHAPE, link->probability);
    row->shape_share = 2 - log_scaled(shapes->total + PRIOR_LINKS, alike + PRIOR_COUNT) / 2;
}

ALWAYS_INLINE void compare_driver(const Regularity *regularity, const Comparison *link,
                                  LinkRegularity *row) {
    const Net *own = link->own, *net = link->net;
    float trust = net->is_driven ? net->chance : 0, counted = own->is_driven ? own->chance : 0;
    float by_type = own->driver_type == net->driver_type ? counted : 0;
    float by_role = own->driver_role == net->driver_role ? counted : 0;
    row->type_driver_type = trust * affinity_of(regularity, link, TYPE_AND_DRIVER_TYPE, by_type);
    row->role_driver_type = trust * affinity_of(regularity, link, ROLE_AND_DRIVER_TYPE, by_type);
    row->type_driver_role = trust * affinity_of(regularity, link, TYPE_AND_DRIVER_ROLE, by_role);
    row->role_driver_role = trust * affinity_of(regularity, link, ROLE_AND_DRIVER_ROLE, by_role);
    row->driver_surplus = 2 * trust * net->surplus;
}

ALWAYS_INLINE void compare_members(const Regularity *regularity, const Comparison *link,
                                   LinkRegularity *row) {
    row->same_root = (float)(link->own->root == link->net->root);
    float own = row->same_root * link->own->chance * (float)MIN(link->query->sinks, MOST_WEIGHT);
    float members = MAX(link->net->members - own, 0), size = log_scaled(members, 1);
    float trust = link->query->sinks > 0 ? link->net->chance : 0;
    float *const shares[] = {&row->type_share, &row->master_share, &row->role_share};
    float *const lifts[] = {&row->type_lift, &row->master_lift, &row->role_lift};
    for (Pairing pairing = TYPE_AND_NET; pairing <= ROLE_AND_NET; pairing++) {
        const Margins *margins = &regularity->sums.margins[pairing];
        float alike = MIN(MAX(*link->counts[pairing] - own, 0), members);
        float usual = margins->first[link->couples[pairing].first] / (margins->total + 1);
        *shares[pairing - TYPE_AND_NET] = 3 * trust * alike / (members + PRIOR_COUNT);
        *lifts[pairing - TYPE_AND_NET] =
            trust * (log_scaled(alike, usual + PRIOR_SHARE) - size) / 2;
    }
    row->net_members = size - 1;
}

ALWAYS_INLINE void compare(const Regularity *regularity, const Comparison *link,
                           LinkRegularity *row) {
    compare_wire(regularity, link, row);
    compare_driver(regularity, link, row);
    compare_members(regularity, link, row);
    float of_type = mean_near(regularity->sums.size_by_type[link->query->type], 1, 1);
    float of_role = mean_near(regularity->sums.size_by_role[link->query->role], of_type, 2);
    row->type_surplus = clamped(3, link->net->size - of_type);
    row->role_surplus = clamped(3, link->net->size - of_role);
}

VECTORISED void regularity_describe(const Regularity *regularity, Span links,
                                    LinkRegularity *rows) {
    Comparison started[LINKS_AHEAD];
    for (int32_t i = 0; i < links.count + LINKS_AHEAD; i++) {
        Comparison *slot = &started[i % LINKS_AHEAD];
        if (i >= LINKS_AHEAD)
            compare(regularity, slot, &rows[i - LINKS_AHEAD]);
        if (i < links.count)
            start_comparison(regularity, links.first + i, slot);
    }
}
