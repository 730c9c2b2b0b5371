// Orders and forms that depend on geometry alone, so that a file's spelling cannot show.
#ifndef FABVEIL_SPLIT_DESIGN_CANONICAL_H
#define FABVEIL_SPLIT_DESIGN_CANONICAL_H

#include "split/design/design.h"

// Bottom to top, then left to right.
int rect_order(Rect a, Rect b);

uint64_t digest_rect(uint64_t digest, Rect rect);
uint64_t digest_patches(uint64_t digest, const Patch *patches, Span span);

// Of a cell's place and orientation, the same in any units. Models store these.
uint64_t digest_cell(uint64_t digest, const Design *design, const Instance *cell);

typedef int Comparison(const void *a, const void *b);

// Makes `kept` stand for `next` too, if it can.
typedef bool Absorber(void *kept, const void *next);

// Sorts the end of an stb_ds array, from `first` on, drops what `absorb` takes in or, if that is
// NULL, repeats, and returns what is left.
Span canonical_items(void *array, size_t size, int32_t first, Comparison *compare,
                     Absorber *absorb);
Span canonical_patches(Patch *patches, int32_t first);
Span canonical_vias(Via *vias, int32_t first);

// Also makes one wire of those that continue each other.
Span canonical_wires(Wire *wires, int32_t first);

// Appends a span of `from`, which is another array, to `*to`.
Span copy_patches(Patch **to, const Patch *from, Span span);

// The highest layer of some patches in their canonical order; NONE if there are none.
int32_t patches_top(const Patch *patches, Span span);

// Where a fragment or supply goes in its list.
typedef struct {
    Rect hull;
    uint64_t digest; // of all its geometry
    int32_t index;
    int32_t tile; // of the die; it counts first
} Rank;

int compare_ranks(const void *a, const void *b);

#endif
