#include "split/model/specialists.h"

// Nearly all plain layouts are above this, and those disguised throughout are below.
static const double LEAST_CREDIT = 0.93;

// How many sinks the general model expects to be right, if each takes the first of its `answers`.
static double expected_hits(const Connection *general, const Connection *answers,
                            int32_t fragment_count) {
    int32_t *first = connections_index(answers, fragment_count);
    double hits = 0;
    foreach (belief, general) {
        int32_t best = first[belief->sink];
        if (best < first[belief->sink + 1] && answers[best].source == belief->source)
            hits += belief->probability;
    }
    free(first);
    return hits;
}

bool specialist_is_credible(const Connection *general, const Connection *special,
                            int32_t fragment_count) {
    return expected_hits(general, special, fragment_count) >=
           LEAST_CREDIT * expected_hits(general, general, fragment_count);
}

typedef struct {
    Connection *candidates;
    int32_t *latest; // for each source, its last row plus 1
} Blend;

static void add_half(Blend *blend, const Connection *candidates, const int32_t *first,
                     int32_t sink) {
    for (int32_t c = first[sink]; c < first[sink + 1]; c++) {
        int32_t *latest = &blend->latest[candidates[c].source];
        if (*latest == 0 || blend->candidates[*latest - 1].sink != sink) {
            arrput(blend->candidates, ((Connection){sink, candidates[c].source}));
            *latest = LENGTH(blend->candidates);
        }
        blend->candidates[*latest - 1].probability += candidates[c].probability / 2;
    }
}

Connection *specialist_blend(const Connection *general, const Connection *special,
                             int32_t fragment_count) {
    Blend blend = {.latest = NEW(int32_t, fragment_count)};
    int32_t *first_general = connections_index(general, fragment_count),
            *first_special = connections_index(special, fragment_count);
    for (int32_t sink = 0; sink < fragment_count; sink++) {
        add_half(&blend, general, first_general, sink);
        add_half(&blend, special, first_special, sink);
    }
    candidates_sort(blend.candidates);
    free(first_special);
    free(first_general);
    free(blend.latest);
    return blend.candidates;
}
