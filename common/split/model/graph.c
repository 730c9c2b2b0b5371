#include "split/model/graph.h"

#include "split/design/numbering.h"
#include "split/features/virtual_pins.h"

Links links_new(const Graph *graph, int32_t capacity) {
    return (Links){0, NEW(int32_t, LENGTH(graph->fragments) + 1), NEW(int32_t, capacity),
                   NEW(int32_t, capacity), NEW(int32_t, capacity)};
}

void links_add(Links *links, const Graph *graph, int32_t from, int32_t to, int32_t pair) {
    links->first[graph->nodes[from].fragment + 1]++;
    links_set(links, links->count++, from, to, pair);
}

void links_finish(Links *links, const Graph *graph) {
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        links->first[f + 1] += links->first[f];
    links->count = links->first[LENGTH(graph->fragments)];
}

void links_free(Links *links) {
    free(links->first);
    free(links->from);
    free(links->to);
    free(links->pair);
}

static GraphFragment describe(const Attack *attack, const VirtualPins *vpins, int32_t f) {
    const Fragment *fragment = &attack->design.fragments[f];
    GraphFragment described = {f, fragment->virtual_pins, .net = NONE, .source = NONE};
    described.is_source = fragment->kind == FRAGMENT_SOURCE;
    described.sink_pins = described.is_source ? 0 : fragment_sink_pins(&attack->design, f);
    if (!attack->key.fragments || attack->key.fragments[f].source == NONE)
        return described;
    described.net = attack->key.fragments[f].net;
    described.source = attack->key.fragments[f].source;
    Span origin = attack->design.fragments[described.source].virtual_pins;
    if (origin.count > 0)
        described.source_distance = (float)points_distance(
            vpins->items[origin.first].centre, vpins->items[described.nodes.first].centre);
    return described;
}

typedef struct {
    const Design *design;
    CellRole *cell_roles;
    Numbering cells, types;
} NodeMaker;

// A pin with no terminal, or no pin, is known by the kind of its fragment.
static uint8_t type_of(NodeMaker *maker, int32_t pin, FragmentKind kind) {
    int32_t terminal = pin == NONE ? NONE : maker->design->pins[pin].terminal;
    int32_t type =
        number_of(&maker->types, terminal == NONE ? (int32_t)kind : FRAGMENT_KINDS + terminal);
    return (uint8_t)MIN(type, UINT8_MAX);
}

static Node node_of(NodeMaker *maker, const VirtualPins *vpins, int32_t v, int32_t fragment) {
    const Design *design = maker->design;
    const VirtualPinGeometry *vpin = &vpins->items[v];
    int32_t pin = vpin->kind == FRAGMENT_SOURCE ? vpin->driver : vpin->pin;
    int32_t sink = virtual_pin_sink(design, vpin);
    int32_t cell = sink == NONE ? NONE : design->pins[sink].cell;
    int32_t sinks = design->fragments[vpin->fragment].pins.count - (vpin->driver != NONE);
    return (Node){v,
                  vpin->at,
                  fragment,
                  number_of(&maker->cells, vpin->cell),
                  pin_role(design, maker->cell_roles, pin),
                  pin_role(design, maker->cell_roles, sink),
                  type_of(maker, pin, vpin->kind),
                  .sink_master = (uint8_t)(cell == NONE ? NONE : design->cells[cell].master),
                  .sinks = (uint8_t)MIN(sinks, UINT8_MAX)};
}

static void add_fragments(Graph *graph, const Attack *attack) {
    const Design *design = &attack->design;
    VirtualPins vpins = virtual_pins_new(design);
    NodeMaker maker = {design, cell_roles(design), numbering_new(LENGTH(design->cells)),
                       numbering_new(LENGTH(design->terminals) + FRAGMENT_KINDS)};
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        Span pins = design->fragments[f].virtual_pins;
        for (int32_t v = pins.first; v < pins.first + pins.count; v++)
            arrput(graph->nodes, node_of(&maker, &vpins, v, LENGTH(graph->fragments)));
        if (pins.count > 0)
            arrput(graph->fragments, describe(attack, &vpins, f));
    }
    // Types that occur only beside a driver come last, so that they crowd out none of the others.
    foreach (node, graph->nodes)
        node->sink_type =
            type_of(&maker, virtual_pin_sink(design, &vpins.items[node->original]), FRAGMENT_SINK);
    graph->pitch = vpins.pitch;
    graph->cell_count = LENGTH(maker.cells.things);
    numbering_free(&maker.types);
    numbering_free(&maker.cells);
    free(maker.cell_roles);
    virtual_pins_free(&vpins);
}

Graph graph_without_links(const Attack *attack) {
    Graph graph = {.inputs = NEW(GraphInputs, 1)};
    add_fragments(&graph, attack);
    return graph;
}

Links links_from_pairs(const Graph *graph, const Pair *pairs, int32_t count, bool sources_only) {
    Links links = links_new(graph, count);
    for (int32_t i = 0; i < count; i++) {
        Pair pair = pairs[i];
        if (!sources_only || (graph->fragments[graph->nodes[pair.from].fragment].sink_pins > 0 &&
                              graph->fragments[graph->nodes[pair.to].fragment].is_source))
            links_add(&links, graph, pair.from, pair.to, i);
    }
    links_finish(&links, graph);
    return links;
}

static void take_features(Graph *graph, Features *features, bool sources_only) {
    graph->links = links_from_pairs(graph, features->pairs, LENGTH(features->pairs), sources_only);
    arrfree(features->pairs);
    graph->inputs->features = *features;
    *features = (Features){0};
}

Graph graph_new(Attack *attack, bool sources_only) {
    Graph graph = graph_without_links(attack);
    take_features(&graph, &attack->features, sources_only);
    graph.inputs->images = attack->images;
    attack->images = NULL;
    return graph;
}

Graph graph_with_pairs(const Graph *graph, Features *features, bool sources_only) {
    Graph copy = {
        .cell_count = graph->cell_count, .pitch = graph->pitch, .inputs = NEW(GraphInputs, 1)};
    APPEND_ALL(copy.nodes, graph->nodes);
    APPEND_ALL(copy.fragments, graph->fragments);
    APPEND_ALL(copy.inputs->images, graph->inputs->images);
    take_features(&copy, features, sources_only);
    return copy;
}

void graph_free(Graph *graph) {
    arrfree(graph->nodes);
    arrfree(graph->fragments);
    links_free(&graph->links);
    if (graph->is_window)
        return;
    features_free(&graph->inputs->features);
    arrfree(graph->inputs->images);
    free(graph->inputs->pair_columns);
    free(graph->inputs->pin_columns);
    free(graph->inputs);
}

static bool is_query(const Graph *graph, int32_t fragment) {
    return graph->links.first[fragment + 1] > graph->links.first[fragment];
}

int32_t graph_query_count(const Graph *graph) {
    int32_t count = 0;
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++)
        count += is_query(graph, f);
    return count;
}

static int by_distance(const void *a, const void *b) {
    return is_nearer(*(const Neighbour *)b, *(const Neighbour *)a) -
           is_nearer(*(const Neighbour *)a, *(const Neighbour *)b);
}

typedef enum { LEFT_OUT, LINKED_TO, INSIDE } WindowPlace;

static uint8_t *window_places(const Graph *whole, int32_t size, Random *random) {
    Neighbour *queries = NULL;
    for (int32_t f = 0; f < LENGTH(whole->fragments); f++)
        if (is_query(whole, f))
            arrput(queries, ((Neighbour){.id = f}));
    int32_t middle = queries[random_below(random, (uint32_t)LENGTH(queries))].id;
    Point centre = whole->nodes[whole->fragments[middle].nodes.first].at;
    for (int32_t i = 0; i < LENGTH(queries); i++) {
        Point at = whole->nodes[whole->fragments[queries[i].id].nodes.first].at;
        queries[i].distance = MAX(llabs((int64_t)at.x - centre.x), llabs((int64_t)at.y - centre.y));
    }
    SORT(queries, by_distance);
    uint8_t *places = NEW(uint8_t, LENGTH(whole->fragments));
    for (int32_t i = 0; i < MIN(size, LENGTH(queries)); i++)
        places[queries[i].id] = INSIDE;
    arrfree(queries);
    return places;
}

static void mark_targets(const Graph *whole, uint8_t *places) {
    for (int32_t f = 0; f < LENGTH(whole->fragments); f++) {
        Span links = links_of(&whole->links, (Span){f, places[f] == INSIDE});
        for (int32_t l = links.first; l < links.first + links.count; l++) {
            uint8_t *place = &places[link_target(whole, &whole->links, l)];
            *place = MAX(*place, LINKED_TO);
        }
    }
}

// Returns the new number of each node that is copied.
static int32_t *copy_fragments(Graph *window, const Graph *whole, const uint8_t *places) {
    int32_t *renumbered = NEW(int32_t, LENGTH(whole->nodes));
    Numbering cells = numbering_new(whole->cell_count);
    for (int32_t f = 0; f < LENGTH(whole->fragments); f++) {
        if (places[f] == LEFT_OUT)
            continue;
        GraphFragment fragment = whole->fragments[f];
        for (int32_t n = fragment.nodes.first; n < fragment.nodes.first + fragment.nodes.count;
             n++) {
            Node node = whole->nodes[n];
            node.fragment = LENGTH(window->fragments);
            node.cell = number_of(&cells, node.cell);
            renumbered[n] = LENGTH(window->nodes);
            arrput(window->nodes, node);
        }
        fragment.nodes.first = LENGTH(window->nodes) - fragment.nodes.count;
        fragment.is_outside = places[f] == LINKED_TO && !fragment.is_source;
        arrput(window->fragments, fragment);
    }
    window->cell_count = LENGTH(cells.things);
    numbering_free(&cells);
    return renumbered;
}

static Links copy_links(const Graph *window, const Graph *whole, const uint8_t *places,
                        const int32_t *renumbered) {
    const Links *all = &whole->links;
    Span *copied = NULL; // for each of the window's fragments
    int32_t total = 0;
    for (int32_t f = 0; f < LENGTH(whole->fragments); f++) {
        if (places[f] == LEFT_OUT)
            continue;
        arrput(copied, links_of(all, (Span){f, places[f] == INSIDE}));
        total += arrlast(copied).count;
    }
    Links links = links_new(window, total);
    for (int32_t f = 0; f < LENGTH(copied); f++)
        links.first[f + 1] = copied[f].count;
    links_finish(&links, window);
#pragma omp parallel for schedule(dynamic, 256) if (total > MANY_LINKS)
    for (int32_t f = 0; f < LENGTH(copied); f++)
        for (int32_t l = copied[f].first, place = links.first[f]; place < links.first[f + 1]; l++)
            links_set(&links, place++, renumbered[all->from[l]], renumbered[all->to[l]],
                      all->pair[l]);
    arrfree(copied);
    return links;
}

// Takes over `places`, which marks what is inside.
static Graph window_of(const Graph *whole, uint8_t *places) {
    Graph window = {.pitch = whole->pitch, .inputs = whole->inputs, .is_window = true};
    mark_targets(whole, places);
    int32_t *renumbered = copy_fragments(&window, whole, places);
    window.links = copy_links(&window, whole, places, renumbered);
    free(renumbered);
    free(places);
    return window;
}

Graph graph_window(const Graph *whole, int32_t size, Random *random) {
    return window_of(whole, window_places(whole, size, random));
}

Graph graph_of_queries(const Graph *whole) {
    uint8_t *places = NEW(uint8_t, LENGTH(whole->fragments));
    for (int32_t f = 0; f < LENGTH(whole->fragments); f++)
        places[f] = is_query(whole, f) ? INSIDE : LEFT_OUT;
    return window_of(whole, places);
}
