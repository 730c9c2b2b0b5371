#include "geom/touching.h"

#include "base/array.h"

enum { FEW_RECTS = 96, FEW_BINS = 16 };

int32_t *sets_new(int32_t count) {
    int32_t *parents = NEW(int32_t, (size_t)count);
    for (int32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

// Each rectangle in turn is compared with those not reached yet, and brings to the front the ones
// that it touches. So the more of them touch, the less there is to do.
static void flood(IndexedRect *rects, int32_t count, int32_t *parents) {
    for (int32_t next = 0, reached = 0; reached < count; next++) {
        IndexedRect own = rects[next];
        reached = MAX(reached, next + 1);
        for (int32_t i = reached; i < count; i++)
            if (rects_touch(own.rect, rects[i].rect)) {
                IndexedRect other = rects[i];
                rects[i] = rects[reached];
                rects[reached++] = other;
                sets_join(parents, own.id, other.id);
            }
    }
}

// A mesh gets only a few bins, and these hold more pairs than the whole.
static bool divides_work(const RectIndex *index) {
    int32_t bins = index->columns * index->rows;
    double pairs = 0;
    for (int32_t bin = 0; bin < MIN(bins, FEW_BINS); bin++)
        pairs += (double)index->bins[bin].count * index->bins[bin].count;
    return bins > FEW_BINS || pairs < (double)index->count * index->count;
}

// Two that touch do so within some bin. Cut down to that, a crowded bin's get finer bins.
static void join_in_bins(RectIndex *index, int32_t *parents) {
    for (int32_t bin = 0; bin < index->columns * index->rows; bin++) {
        IndexedRect *rects = index->entries + index->bins[bin].first;
        int32_t count = index->bins[bin].count;
        Rect area = rect_index_bin_area(index, bin);
        for (int32_t i = 0; i < count; i++)
            rects[i].rect = rect_within(rects[i].rect, area);
        join_touching_on_layer(rects, count, parents);
    }
}

void join_touching_on_layer(IndexedRect *rects, int32_t count, int32_t *parents) {
    if (count <= FEW_RECTS) {
        flood(rects, count, parents);
        return;
    }
    RectIndex index = rect_index_new(rects, count);
    if (divides_work(&index))
        join_in_bins(&index, parents);
    else
        flood(rects, count, parents);
    rect_index_free(&index);
}

void join_touching(OwnedRect *rects, int32_t count, int32_t *parents) {
    IndexedRect *on_layer = reallocate(NULL, (size_t)count * sizeof *on_layer);
    for (int32_t done = 0; done < count;) {
        int32_t layer = rects[done].layer, found = 0;
        for (int32_t i = done; i < count; i++) {
            OwnedRect moved = rects[i];
            rects[i] = rects[done + found];
            rects[done + found] = moved;
            on_layer[found] = (IndexedRect){moved.rect, moved.owner};
            found += moved.layer == layer;
        }
        join_touching_on_layer(on_layer, found, parents);
        done += found;
    }
    free(on_layer);
}
