// A directed graph that refuses any edge that would close a cycle.
//
// It keeps its vertices in topological order, so an edge that agrees with that order costs nothing.
// Any other searches from both ends in turn, and the side that runs out first is moved past the
// other end. Joining two chains therefore costs only the shorter one.
#ifndef FABVEIL_SPLIT_MATCH_ACYCLIC_H
#define FABVEIL_SPLIT_MATCH_ACYCLIC_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t from, to;
} DirectedEdge;

typedef struct Acyclic Acyclic;

// The graph starts empty. `expected`, an stb_ds array that may hold cycles, only sets its order.
Acyclic *acyclic_new(int32_t vertex_count, const DirectedEdge *expected);
void acyclic_free(Acyclic *graph);

// Adds all of the edges, an stb_ds array, and returns true; or adds none.
bool acyclic_add(Acyclic *graph, const DirectedEdge *edges);

#endif
