#include "split/design/canonical.h"

#include <string.h>

#include "base/random.h"

// Compares two lists of four numbers by the first place in which they differ.
static int order_of(const int32_t *a, const int32_t *b) {
    int i = 0;
    while (i < 3 && a[i] == b[i])
        i++;
    return COMPARE(a[i], b[i]);
}

int rect_order(Rect a, Rect b) {
    return order_of((int32_t[]){a.y0, a.x0, a.y1, a.x1}, (int32_t[]){b.y0, b.x0, b.y1, b.x1});
}

static uint64_t digest_pair(uint64_t digest, int32_t a, int32_t b) {
    return scramble(digest + 1 + ((uint64_t)(uint32_t)a << 32 | (uint32_t)b));
}

uint64_t digest_rect(uint64_t digest, Rect rect) {
    return digest_pair(digest_pair(digest, rect.x0, rect.y0), rect.x1, rect.y1);
}

uint64_t digest_patches(uint64_t digest, const Patch *patches, Span span) {
    foreach (patch, patches, span)
        digest = digest_rect(digest_pair(digest, patch->layer, patch->is_cut), patch->rect);
    return digest;
}

uint64_t digest_cell(uint64_t digest, const Design *design, const Instance *cell) {
    enum { UNITS = 2000 };
    int32_t scale = MAX(design->units / UNITS, 1);
    Rect box = cell->box;
    return digest_rect(digest + cell->orientation,
                       (Rect){box.x0 / scale, box.y0 / scale, box.x1 / scale, box.y1 / scale});
}

Span canonical_items(void *array, size_t size, int32_t first, Comparison *compare,
                     Absorber *absorb) {
    char *items = array;
    Span span = SPAN_SINCE(items, first);
    if (span.count < 2)
        return span;
    char *kept = items + (size_t)first * size, *end = kept + (size_t)span.count * size;
    sort_items(kept, (size_t)span.count, size, compare);
    for (const char *next = kept + size; next < end; next += size)
        if (absorb ? !absorb(kept, next) : compare(kept, next) != 0)
            memmove(kept += size, next, size);
    stbds_header(items)->length = (size_t)(kept - items) / size + 1;
    return SPAN_SINCE(items, first);
}

static int compare_patches(const void *a, const void *b) {
    const Patch *first = a, *second = b;
    int order = COMPARE(2 * first->layer + first->is_cut, 2 * second->layer + second->is_cut);
    return order ? order : rect_order(first->rect, second->rect);
}

Span canonical_patches(Patch *patches, int32_t first) {
    return canonical_items(patches, sizeof *patches, first, compare_patches, NULL);
}

static int compare_vias(const void *a, const void *b) {
    const Via *first = a, *second = b;
    return order_of((int32_t[]){first->layer, first->at.y, first->at.x, first->kind},
                    (int32_t[]){second->layer, second->at.y, second->at.x, second->kind});
}

Span canonical_vias(Via *vias, int32_t first) {
    return canonical_items(vias, sizeof *vias, first, compare_vias, NULL);
}

// A wire seen along its own direction.
typedef struct {
    int32_t lane, track, width, low, high;
} Run;

static Run run_of(const Wire *wire) {
    Rect line = wire->line;
    return line.y0 == line.y1 ? (Run){2 * wire->layer, line.y0, wire->width, line.x0, line.x1}
                              : (Run){2 * wire->layer + 1, line.x0, wire->width, line.y0, line.y1};
}

static int compare_wires(const void *a, const void *b) {
    Run first = run_of(a), second = run_of(b);
    return order_of((int32_t[]){first.lane, first.track, first.width, first.low},
                    (int32_t[]){second.lane, second.track, second.width, second.low});
}

static bool absorb_wire(void *kept, const void *next) {
    Wire *wire = kept;
    const Wire *more = next;
    Run a = run_of(wire), b = run_of(more);
    if (a.lane != b.lane || a.track != b.track || a.width != b.width || b.low > a.high)
        return false;
    wire->line = rect_hull(wire->line, more->line);
    wire->reach_low = a.low - MIN(a.low - wire->reach_low, b.low - more->reach_low);
    wire->reach_high =
        MAX(a.high + wire->reach_high, b.high + more->reach_high) - MAX(a.high, b.high);
    return true;
}

Span canonical_wires(Wire *wires, int32_t first) {
    return canonical_items(wires, sizeof *wires, first, compare_wires, absorb_wire);
}

Span copy_patches(Patch **to, const Patch *from, Span span) {
    int32_t first = LENGTH(*to);
    foreach (patch, from, span)
        arrput(*to, *patch);
    return SPAN_SINCE(*to, first);
}

int32_t patches_top(const Patch *patches, Span span) {
    return span.count ? patches[span.first + span.count - 1].layer : NONE;
}

int compare_ranks(const void *a, const void *b) {
    const Rank *first = a, *second = b;
    int order = COMPARE(first->tile, second->tile);
    order = order ? order : rect_order(first->hull, second->hull);
    order = order ? order : COMPARE(first->digest, second->digest);
    return order ? order : COMPARE(first->index, second->index);
}
