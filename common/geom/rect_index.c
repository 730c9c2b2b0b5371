#include "geom/rect_index.h"

#include "base/array.h"

enum { RECTS_A_BIN = 8, BINS_A_RECT = 2, FEW_RECTS = 64 };

static int32_t bin_of(int32_t at, int32_t start, int32_t shift, int32_t count) {
    return (int32_t)MIN(MAX((int64_t)at - start, 0) >> shift, count - 1);
}

// The first and last bins, both included.
static inline Rect bins_under(const RectIndex *index, Rect rect) {
    Point start = {index->extent.x0, index->extent.y0}, shift = index->shift;
    return (Rect){bin_of(rect.x0, start.x, shift.x, index->columns),
                  bin_of(rect.y0, start.y, shift.y, index->rows),
                  bin_of(rect.x1, start.x, shift.x, index->columns),
                  bin_of(rect.y1, start.y, shift.y, index->rows)};
}

static RectBin *bin_at(const RectIndex *index, int32_t column, int32_t row) {
    return &index->bins[(size_t)row * (size_t)index->columns + (size_t)column];
}

static Point bin_corner(const RectIndex *index, int64_t column, int64_t row) {
    return (Point){(int32_t)(index->extent.x0 + (column << index->shift.x)),
                   (int32_t)(index->extent.y0 + (row << index->shift.y))};
}

// Bins grow the way that the rectangles are long, until they are few and cut few of them.
static void fit_bins(RectIndex *index, const IndexedRect *items, int32_t count) {
    double widths = 1, heights = 1, areas = 0;
    for (int32_t i = 0; i < count; i++) {
        Rect rect = items[i].rect;
        double width = (double)rect.x1 - rect.x0, height = (double)rect.y1 - rect.y0;
        index->extent = i ? rect_hull(index->extent, rect) : rect;
        widths += width;
        heights += height;
        areas += width * height;
    }
    for (;;) {
        index->columns = 1 + bin_of(index->extent.x1, index->extent.x0, index->shift.x, INT32_MAX);
        index->rows = 1 + bin_of(index->extent.y1, index->extent.y0, index->shift.y, INT32_MAX);
        double width = (double)(1LL << index->shift.x), height = (double)(1LL << index->shift.y);
        double copies = widths / width + heights / height + areas / width / height;
        int64_t bins = (int64_t)index->columns * index->rows;
        if (bins == 1 || (bins <= count / RECTS_A_BIN && copies <= (double)BINS_A_RECT * count))
            return;
        if (index->rows == 1 || (index->columns > 1 && widths / width > heights / height))
            index->shift.x++;
        else
            index->shift.y++;
    }
}

RectIndex rect_index_new(const IndexedRect *items, int32_t count) {
    RectIndex index = {.count = count, .fitted_count = count};
    fit_bins(&index, items, count);
    size_t bin_count = (size_t)index.columns * (size_t)index.rows, total = 0;
    index.bins = NEW(RectBin, bin_count);
    for (int32_t i = 0; i < count; i++) {
        Rect under = bins_under(&index, items[i].rect);
        for (int32_t row = under.y0; row <= under.y1; row++)
            for (int32_t column = under.x0; column <= under.x1; column++)
                bin_at(&index, column, row)->room++;
    }
    for (size_t i = 0; i < bin_count; total += (size_t)index.bins[i++].room)
        index.bins[i].first = total;
    arrsetlen(index.entries, total + 1); // never NULL
    for (int32_t i = 0; i < count; i++) {
        Rect under = bins_under(&index, items[i].rect);
        for (int32_t row = under.y0; row <= under.y1; row++)
            for (int32_t column = under.x0; column <= under.x1; column++) {
                RectBin *bin = bin_at(&index, column, row);
                index.entries[bin->first + (size_t)bin->count++] = items[i];
            }
    }
    return index;
}

RectIndex rect_index_of(const Rect *rects) {
    IndexedRect *items = NEW(IndexedRect, arrlenu(rects));
    for (int32_t i = 0; i < LENGTH(rects); i++)
        items[i] = (IndexedRect){rects[i], i};
    RectIndex index = rect_index_new(items, LENGTH(rects));
    free(items);
    return index;
}

void rect_index_free(RectIndex *index) {
    free(index->bins);
    arrfree(index->entries);
}

Rect rect_index_bin_area(const RectIndex *index, int32_t bin) {
    Point low = bin_corner(index, bin % index->columns, bin / index->columns);
    return (Rect){low.x, low.y, (int32_t)MIN(low.x + (1LL << index->shift.x) - 1, index->extent.x1),
                  (int32_t)MIN(low.y + (1LL << index->shift.y) - 1, index->extent.y1)};
}

static void refit(RectIndex *index) {
    IndexedRect *all = NULL;
    rect_index_find(index, WHOLE_PLANE, &all);
    rect_index_free(index);
    *index = rect_index_new(all, LENGTH(all));
    arrfree(all);
}

// A full bin moves to the end of the entries.
static void make_room(RectIndex *index, RectBin *bin) {
    size_t first = arrlenu(index->entries);
    bin->room = 2 * bin->room + 1;
    arrsetlen(index->entries, first + (size_t)bin->room);
    memcpy(index->entries + first, index->entries + bin->first,
           (size_t)bin->count * sizeof *index->entries);
    bin->first = first;
}

void rect_index_add(RectIndex *index, IndexedRect item) {
    Rect under = bins_under(index, item.rect);
    for (int32_t row = under.y0; row <= under.y1; row++)
        for (int32_t column = under.x0; column <= under.x1; column++) {
            RectBin *bin = bin_at(index, column, row);
            if (bin->count == bin->room)
                make_room(index, bin);
            index->entries[bin->first + (size_t)bin->count++] = item;
        }
    if (++index->count / 2 > index->fitted_count + FEW_RECTS)
        refit(index);
}

void rect_index_remove(RectIndex *index, IndexedRect item) {
    Rect under = bins_under(index, item.rect);
    for (int32_t row = under.y0; row <= under.y1; row++)
        for (int32_t column = under.x0; column <= under.x1; column++) {
            RectBin *bin = bin_at(index, column, row);
            IndexedRect *entries = index->entries + bin->first;
            for (int32_t i = 0; i < bin->count; i++)
                if (entries[i].id == item.id)
                    entries[i] = entries[--bin->count];
        }
    index->count--;
}

// A Rect in one register, so that all its sides are compared at once.
typedef int32_t Sides __attribute__((vector_size(sizeof(Rect))));
typedef int64_t Halves __attribute__((vector_size(sizeof(Rect))));

// Appends those that touch the window and start no lower than `least`, with no branch to guess.
static void find_in_bin(const RectIndex *index, const RectBin *bin, Rect window, Point least,
                        IndexedRect **found) {
    const IndexedRect *entries = index->entries + bin->first;
    int32_t count = bin->count;
    if (count == 0)
        return;
    Sides low = {least.x, least.y, window.x0, window.y0}, sides;
    Sides high = {window.x1, window.y1, INT32_MAX, INT32_MAX};
    IndexedRect *end = arraddnptr(*found, count);
    for (int32_t i = 0; i < count; i++) {
        memcpy(&sides, &entries[i].rect, sizeof sides);
        Halves is_beyond = (Halves)((sides < low) | (sides > high));
        *end = entries[i];
        end += !(is_beyond[0] | is_beyond[1]);
    }
    stbds_header(*found)->length = (size_t)(end - *found);
}

void rect_index_find(const RectIndex *index, Rect window, IndexedRect **found) {
    Rect under = bins_under(index, window);
    for (int32_t row = under.y0; row <= under.y1; row++)
        for (int32_t column = under.x0; column <= under.x1; column++) {
            // Of the bins that both cover, only the first reports a rectangle.
            Point corner = bin_corner(index, column, row);
            Point least = {column == under.x0 ? INT32_MIN : corner.x,
                           row == under.y0 ? INT32_MIN : corner.y};
            find_in_bin(index, bin_at(index, column, row), window, least, found);
        }
}
