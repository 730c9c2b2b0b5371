#include "split/acyclic.h"

#include "base/array.h"

typedef enum { FORWARD, BACKWARD } Way;
enum { END_OF_LIST = -1 };

typedef struct {
    int32_t head[2]; // its latest edge each way
    int32_t place;   // in the order
    int32_t seen_in;
} Vertex;

typedef struct {
    int32_t far_end[2], next[2]; // by Way
} Entry;

typedef struct {
    int32_t place, vertex;
} Placed;

struct Acyclic {
    Vertex *vertices;
    Entry *entries;
    int32_t search;
    Placed *found[2];
};

static void push_edge(Acyclic *graph, Edge edge) {
    int32_t *out = &graph->vertices[edge.from].head[FORWARD];
    int32_t *in = &graph->vertices[edge.to].head[BACKWARD];
    arrput(graph->entries, ((Entry){{edge.to, edge.from}, {*out, *in}}));
    *out = *in = LENGTH(graph->entries) - 1;
}

static void pop_edge(Acyclic *graph) {
    Entry entry = arrpop(graph->entries);
    graph->vertices[entry.far_end[BACKWARD]].head[FORWARD] = entry.next[FORWARD];
    graph->vertices[entry.far_end[FORWARD]].head[BACKWARD] = entry.next[BACKWARD];
}

// Reverse postorder, which only edges on cycles run against. It uses up the edge lists.
static void order_by_depth_first(Acyclic *graph, int32_t count) {
    int32_t *stack = NULL, place = count;
    for (int32_t start = 0; start < count; start++) {
        if (!graph->vertices[start].seen_in++)
            arrput(stack, start);
        while (LENGTH(stack) > 0) {
            int32_t *head = &graph->vertices[arrlast(stack)].head[FORWARD];
            if (*head == END_OF_LIST) {
                graph->vertices[arrpop(stack)].place = --place;
                continue;
            }
            int32_t next = graph->entries[*head].far_end[FORWARD];
            *head = graph->entries[*head].next[FORWARD];
            if (!graph->vertices[next].seen_in++)
                arrput(stack, next);
        }
    }
    arrfree(stack);
}

static void forget_edges(Acyclic *graph, int32_t count) {
    CLEAR(graph->entries);
    for (int32_t v = 0; v < count; v++)
        graph->vertices[v] = (Vertex){{END_OF_LIST, END_OF_LIST}, graph->vertices[v].place};
}

Acyclic *acyclic_new(int32_t vertex_count, const Edge *expected) {
    Acyclic *graph = NEW(Acyclic, 1);
    graph->vertices = NEW(Vertex, vertex_count);
    forget_edges(graph, vertex_count);
    foreach (edge, expected)
        push_edge(graph, *edge);
    order_by_depth_first(graph, vertex_count);
    forget_edges(graph, vertex_count);
    return graph;
}

void acyclic_free(Acyclic *graph) {
    arrfree(graph->found[FORWARD]);
    arrfree(graph->found[BACKWARD]);
    arrfree(graph->entries);
    free(graph->vertices);
    free(graph);
}

// Lists what can be reached from `start` without passing `goal` in the order. Returns whether
// `goal` itself can be.
static bool explore(Acyclic *graph, Way way, int32_t start, int32_t goal) {
    Placed **found = &graph->found[way];
    int32_t limit = graph->vertices[goal].place;
    CLEAR(*found);
    arrput(*found, ((Placed){graph->vertices[start].place, start}));
    for (int32_t i = 0; i < LENGTH(*found); i++)
        for (int32_t e = graph->vertices[(*found)[i].vertex].head[way]; e != END_OF_LIST;
             e = graph->entries[e].next[way]) {
            int32_t next = graph->entries[e].far_end[way];
            Vertex *vertex = &graph->vertices[next];
            if (next == goal)
                return true;
            if (vertex->seen_in == graph->search || (vertex->place > limit) != (way == BACKWARD))
                continue;
            vertex->seen_in = graph->search;
            arrput(*found, ((Placed){vertex->place, next}));
        }
    return false;
}

static int by_place(const void *a, const void *b) {
    return COMPARE(((const Placed *)a)->place, ((const Placed *)b)->place);
}

// Hands out the places of both lists again, those that lead to the new edge first.
static void reorder(Acyclic *graph) {
    const Placed *early = graph->found[BACKWARD], *late = graph->found[FORWARD];
    SORT(graph->found[BACKWARD], by_place);
    SORT(graph->found[FORWARD], by_place);
    for (int32_t i = 0, j = 0; i + j < LENGTH(early) + LENGTH(late);) {
        int32_t vertex =
            i + j < LENGTH(early) ? early[i + j].vertex : late[i + j - LENGTH(early)].vertex;
        bool from_early =
            j == LENGTH(late) || (i < LENGTH(early) && early[i].place < late[j].place);
        graph->vertices[vertex].place = from_early ? early[i++].place : late[j++].place;
    }
}

static bool make_room_for(Acyclic *graph, Edge edge) {
    if (graph->vertices[edge.from].place < graph->vertices[edge.to].place)
        return true;
    graph->search++;
    if (edge.from == edge.to || explore(graph, FORWARD, edge.to, edge.from))
        return false;
    explore(graph, BACKWARD, edge.from, edge.to);
    reorder(graph);
    return true;
}

bool acyclic_add(Acyclic *graph, const Edge *edges) {
    for (int32_t i = 0; i < LENGTH(edges); i++) {
        if (!make_room_for(graph, edges[i])) {
            while (i-- > 0)
                pop_edge(graph);
            return false;
        }
        push_edge(graph, edges[i]);
    }
    return true;
}
