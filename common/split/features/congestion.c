#include "split/features/congestion.h"

#include <math.h>

enum { MOST_BINS_AN_END = 16 };

static int by_track(const void *left, const void *right) {
    const Site *a = left, *b = right;
    if (a->at.x != b->at.x)
        return COMPARE(a->at.x, b->at.x);
    return a->at.y != b->at.y ? COMPARE(a->at.y, b->at.y) : COMPARE(a->id, b->id);
}

static TrackPlace *place_on_tracks(const Ends *ends, Rect area) {
    Site *sites = NEW(Site, ends->count);
    for (int32_t v = 0; v < ends->count; v++)
        sites[v] = (Site){ends->ends[v].at, v};
    sort_items(sites, (size_t)ends->count, sizeof *sites, by_track);
    TrackPlace *places = NEW(TrackPlace, ends->count);
    for (int32_t i = 0; i < ends->count; i++) {
        Point at = sites[i].at;
        bool has_below = i > 0 && sites[i - 1].at.x == at.x;
        bool has_above = i + 1 < ends->count && sites[i + 1].at.x == at.x;
        places[sites[i].id] = (TrackPlace){i, at.y - (has_below ? sites[i - 1].at.y : area.y0),
                                           (has_above ? sites[i + 1].at.y : area.y1) - at.y};
    }
    free(sites);
    return places;
}

static Point bin_of(const Crowding *crowding, int32_t x, int32_t y) {
    Rect area = crowding->area;
    uint32_t size = (uint32_t)crowding->bin_size;
    return (Point){(int32_t)((uint32_t)(MIN(MAX(x, area.x0), area.x1) - area.x0) / size),
                   (int32_t)((uint32_t)(MIN(MAX(y, area.y0), area.y1) - area.y0) / size)};
}

static int32_t *total_at(const Crowding *crowding, int32_t column, int32_t row) {
    return &crowding->totals[(size_t)row * (size_t)(crowding->columns + 1) + (size_t)column];
}

static void count_into_bins(Crowding *crowding, const Ends *ends) {
    Rect area = crowding->area;
    double width = (double)area.x1 - area.x0, height = (double)area.y1 - area.y0;
    double bins = MOST_BINS_AN_END * (ends->count + 1.0);
    crowding->bin_size =
        (int64_t)fmax(ends->pitch, fmax(sqrt(width * height / bins), (width + height) / bins));
    Point last = bin_of(crowding, area.x1, area.y1);
    crowding->columns = last.x + 1;
    crowding->rows = last.y + 1;
    crowding->totals = NEW(int32_t, (size_t)(last.x + 2) * (size_t)(last.y + 2));
    for (int32_t v = 0; v < ends->count; v++) {
        Point bin = bin_of(crowding, ends->ends[v].at.x, ends->ends[v].at.y);
        ++*total_at(crowding, bin.x + 1, bin.y + 1);
    }
    for (int32_t row = 1; row <= crowding->rows; row++)
        for (int32_t column = 1, in_row = 0; column <= crowding->columns; column++) {
            in_row += *total_at(crowding, column, row);
            *total_at(crowding, column, row) = in_row + *total_at(crowding, column, row - 1);
        }
}

Crowding crowding_new(const Ends *ends) {
    Crowding crowding = {.area = turned_rect(ends->turned, ends->design->die)};
    for (int32_t v = 0; v < ends->count; v++)
        crowding.area = rect_hull(crowding.area, rect_between(ends->ends[v].at, ends->ends[v].at));
    crowding.places = place_on_tracks(ends, crowding.area);
    count_into_bins(&crowding, ends);
    return crowding;
}

void crowding_free(Crowding *crowding) {
    free(crowding->places);
    free(crowding->totals);
}

int32_t crowding_count(const Crowding *crowding, Rect rect) {
    Point low = bin_of(crowding, rect.x0, rect.y0), high = bin_of(crowding, rect.x1, rect.y1);
    return *total_at(crowding, high.x + 1, high.y + 1) - *total_at(crowding, low.x, high.y + 1) -
           *total_at(crowding, high.x + 1, low.y) + *total_at(crowding, low.x, low.y);
}
