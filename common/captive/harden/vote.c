#include "captive/harden/vote.h"

#include "base/array.h"
#include "geom/cover.h"
#include "geom/raster.h"

typedef struct {
    Rect square;
    int64_t votes;
    ViolationKind violation;
} Winner;

bool has_majority(const Bitmap *votes, Rect square) {
    return 2 * (double)bitmap_count(votes, square) > rect_area(square);
}

static int compare_winners(const void *a, const void *b) {
    const Winner *first = a, *second = b;
    int order = COMPARE(second->votes, first->votes);
    order = order ? order : COMPARE(first->square.y0, second->square.y0);
    return order ? order : COMPARE(first->square.x0, second->square.x0);
}

static Winner *winners_among(const Bitmap *votes, int32_t side) {
    Winner *winners = NULL;
    Rect area =
        pixels_clipped(rect_grown(bitmap_bounds(votes), side / 2), votes->width, votes->height);
    for (int32_t y = area.y0; y + side <= area.y1; y++)
        for (int32_t x = area.x0; x + side <= area.x1; x++) {
            Rect square = {x, y, x + side, y + side};
            int64_t count = bitmap_count(votes, square);
            if (2 * count > (int64_t)side * side)
                arrput(winners, ((Winner){square, count}));
            else if (count == 0) // no window that shares half of this one can win
                x += side / 2;
        }
    SORT(winners, compare_winners);
    return winners;
}

void vote_squares(Bitmap *votes, int32_t side, SquareMaker *make, void *context,
                  FilterTally *tally) {
    Winner *winners = winners_among(votes, side);
    foreach (winner, winners) {
        if (!has_majority(votes, winner->square))
            continue;
        winner->violation = make(winner->square, context);
        if (!winner->violation) {
            tally->kept++;
            bitmap_fill(votes, winner->square, false);
        }
    }
    foreach (winner, winners)
        if (winner->violation && has_majority(votes, winner->square)) {
            tally->dropped[winner->violation]++;
            bitmap_fill(votes, winner->square, false);
        }
    arrfree(winners);
}
