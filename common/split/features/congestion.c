#include "split/features/congestion.h"

#include <math.h>

enum { MOST_BINS_A_PIN = 16 };

static int by_track(const void *left, const void *right) {
    const Site *a = left, *b = right;
    if (a->at.x != b->at.x)
        return COMPARE(a->at.x, b->at.x);
    return a->at.y != b->at.y ? COMPARE(a->at.y, b->at.y) : COMPARE(a->id, b->id);
}

static TrackPlace *place_on_tracks(const VirtualPins *vpins, Rect area) {
    Site *sites = NEW(Site, vpins->count);
    for (int32_t v = 0; v < vpins->count; v++)
        sites[v] = (Site){vpins->items[v].at, v};
    sort_items(sites, (size_t)vpins->count, sizeof *sites, by_track);
    TrackPlace *places = NEW(TrackPlace, vpins->count);
    for (int32_t i = 0; i < vpins->count; i++) {
        Point at = sites[i].at;
        bool has_below = i > 0 && sites[i - 1].at.x == at.x;
        bool has_above = i + 1 < vpins->count && sites[i + 1].at.x == at.x;
        places[sites[i].id] = (TrackPlace){i, at.y - (has_below ? sites[i - 1].at.y : area.y0),
                                           (has_above ? sites[i + 1].at.y : area.y1) - at.y};
    }
    free(sites);
    return places;
}

Point congestion_bin(const Congestion *congestion, Point point) {
    Rect area = congestion->area;
    uint32_t size = (uint32_t)congestion->bin_size;
    return (Point){(int32_t)((uint32_t)(MIN(MAX(point.x, area.x0), area.x1) - area.x0) / size),
                   (int32_t)((uint32_t)(MIN(MAX(point.y, area.y0), area.y1) - area.y0) / size)};
}

static int32_t *total_at(const Congestion *congestion, int32_t column, int32_t row) {
    return &congestion->totals[(size_t)row * (size_t)(congestion->columns + 1) + (size_t)column];
}

static void count_into_bins(Congestion *congestion, const VirtualPins *vpins) {
    Rect area = congestion->area;
    double width = (double)area.x1 - area.x0, height = (double)area.y1 - area.y0;
    double bins = MOST_BINS_A_PIN * (vpins->count + 1.0);
    congestion->bin_size =
        (int64_t)fmax(vpins->pitch, fmax(sqrt(width * height / bins), (width + height) / bins));
    Point last = congestion_bin(congestion, (Point){area.x1, area.y1});
    congestion->columns = last.x + 1;
    congestion->rows = last.y + 1;
    congestion->totals = NEW(int32_t, (size_t)(last.x + 2) * (size_t)(last.y + 2));
    for (int32_t v = 0; v < vpins->count; v++) {
        Point bin = congestion_bin(congestion, vpins->items[v].at);
        ++*total_at(congestion, bin.x + 1, bin.y + 1);
    }
    for (int32_t row = 1; row <= congestion->rows; row++)
        for (int32_t column = 1, in_row = 0; column <= congestion->columns; column++) {
            in_row += *total_at(congestion, column, row);
            *total_at(congestion, column, row) = in_row + *total_at(congestion, column, row - 1);
        }
}

Congestion congestion_new(const VirtualPins *vpins) {
    Congestion congestion = {.area = turned_rect(vpins->turned, vpins->design->die)};
    for (int32_t v = 0; v < vpins->count; v++)
        congestion.area =
            rect_hull(congestion.area, rect_between(vpins->items[v].at, vpins->items[v].at));
    congestion.places = place_on_tracks(vpins, congestion.area);
    count_into_bins(&congestion, vpins);
    return congestion;
}

void congestion_free(Congestion *congestion) {
    free(congestion->places);
    free(congestion->totals);
}
