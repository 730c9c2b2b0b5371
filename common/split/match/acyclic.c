#include "split/match/acyclic.h"

#include "base/array.h"
#include "split/match/ordering.h"

typedef enum { FORWARD, BACKWARD } Way;
enum { END_OF_LIST = -1 };

typedef struct {
    int32_t head[2];    // its latest edge each way
    int32_t seen_in[2]; // the latest search that reached it each way
} Vertex;

typedef struct {
    int32_t far_end[2], next[2]; // by Way
} Entry;

// A breadth-first search that is taken one edge at a time.
typedef struct {
    int32_t *found; // an stb_ds array
    int32_t expanded, entry;
} Front;

struct Acyclic {
    Vertex *vertices;
    Entry *entries;
    Ordering order;
    int32_t search;
    Front fronts[2];
};

static void push_edge(Acyclic *graph, DirectedEdge edge) {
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
    int32_t *stack = NULL, *sorted = NEW(int32_t, count), place = count;
    for (int32_t start = 0; start < count; start++) {
        if (!graph->vertices[start].seen_in[FORWARD]++)
            arrput(stack, start);
        while (LENGTH(stack) > 0) {
            int32_t *head = &graph->vertices[arrlast(stack)].head[FORWARD];
            if (*head == END_OF_LIST) {
                sorted[--place] = arrpop(stack);
                continue;
            }
            int32_t next = graph->entries[*head].far_end[FORWARD];
            *head = graph->entries[*head].next[FORWARD];
            if (!graph->vertices[next].seen_in[FORWARD]++)
                arrput(stack, next);
        }
    }
    graph->order = ordering_new(sorted, count);
    free(sorted);
    arrfree(stack);
}

static void forget_edges(Acyclic *graph, int32_t count) {
    CLEAR(graph->entries);
    for (int32_t v = 0; v < count; v++)
        graph->vertices[v] = (Vertex){{END_OF_LIST, END_OF_LIST}};
}

Acyclic *acyclic_new(int32_t vertex_count, const DirectedEdge *expected) {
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
    if (!graph)
        return;
    arrfree(graph->fronts[FORWARD].found);
    arrfree(graph->fronts[BACKWARD].found);
    ordering_free(&graph->order);
    arrfree(graph->entries);
    free(graph->vertices);
    free(graph);
}

static void reach(Acyclic *graph, Way way, int32_t vertex) {
    graph->vertices[vertex].seen_in[way] = graph->search;
    arrput(graph->fronts[way].found, vertex);
}

static void start_front(Acyclic *graph, Way way, int32_t vertex) {
    Front *front = &graph->fronts[way];
    CLEAR(front->found);
    front->expanded = 0;
    front->entry = END_OF_LIST;
    reach(graph, way, vertex);
}

typedef enum { SEARCHING, EXHAUSTED, MET } Progress;

// Follows one more edge, but not past `limit` in the order.
static Progress advance(Acyclic *graph, Way way, int32_t limit) {
    Front *front = &graph->fronts[way];
    while (front->entry == END_OF_LIST) {
        if (front->expanded == LENGTH(front->found))
            return EXHAUSTED;
        front->entry = graph->vertices[front->found[front->expanded++]].head[way];
    }
    int32_t next = graph->entries[front->entry].far_end[way];
    front->entry = graph->entries[front->entry].next[way];
    const int32_t *seen_in = graph->vertices[next].seen_in;
    if (seen_in[!way] == graph->search)
        return MET;
    if (seen_in[way] != graph->search &&
        ordering_is_before(&graph->order, next, limit) == (way == FORWARD))
        reach(graph, way, next);
    return SEARCHING;
}

static bool make_room_for(Acyclic *graph, DirectedEdge edge) {
    if (edge.from == edge.to)
        return false;
    if (ordering_is_before(&graph->order, edge.from, edge.to))
        return true;
    graph->search++;
    start_front(graph, FORWARD, edge.to);
    start_front(graph, BACKWARD, edge.from);
    for (Way way = FORWARD;; way = !way) {
        int32_t limit = way == FORWARD ? edge.from : edge.to;
        Progress progress = advance(graph, way, limit);
        if (progress == EXHAUSTED)
            ordering_move(&graph->order, graph->fronts[way].found, limit, way == FORWARD);
        if (progress != SEARCHING)
            return progress == EXHAUSTED;
    }
}

bool acyclic_add(Acyclic *graph, const DirectedEdge *edges) {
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
