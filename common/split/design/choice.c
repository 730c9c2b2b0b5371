#include "split/design/choice.h"

#include <math.h>

#define CONNECTION_MEMBERS \
    MEMBER(Connection, sink), MEMBER(Connection, source), MEMBER(Connection, probability)
const Table CANDIDATES = TABLE("candidates", Connection, CONNECTION_MEMBERS);
const Table CHOICES = TABLE("choices", Connection, CONNECTION_MEMBERS);

static int by_rank(Connection a, Connection b) {
    if (a.sink != b.sink)
        return COMPARE(a.sink, b.sink);
    return COMPARE(isnan(b.probability) ? -1 : b.probability,
                   isnan(a.probability) ? -1 : a.probability);
}

typedef struct {
    Connection connection;
    int32_t row;
} Row;

static int by_rank_and_row(const void *left, const void *right) {
    const Row *a = left, *b = right;
    int order = by_rank(a->connection, b->connection);
    return order ? order : COMPARE(a->row, b->row);
}

void candidates_sort(Connection *candidates) {
    int32_t count = LENGTH(candidates), in_order = 1;
    while (in_order < count && by_rank(candidates[in_order - 1], candidates[in_order]) <= 0)
        in_order++;
    if (in_order >= count)
        return;
    Row *rows = NULL;
    for (int32_t i = 0; i < count; i++)
        arrput(rows, ((Row){candidates[i], i}));
    SORT(rows, by_rank_and_row);
    for (int32_t i = 0; i < count; i++)
        candidates[i] = rows[i].connection;
    arrfree(rows);
}

void candidates_keep_likeliest(Connection **candidates, int32_t first, int32_t most) {
    int32_t count = LENGTH(*candidates), end = first;
    for (int32_t i = first; i < count; i++) {
        Connection *list = *candidates, next = list[i];
        int32_t place = end;
        for (; place > first && list[place - 1].probability < next.probability; place--)
            list[place] = list[place - 1];
        list[place] = (Connection){next.sink, next.source, MIN(next.probability, 1)};
        end += end - first < most;
    }
    arrsetlen(*candidates, (size_t)end);
}

typedef struct {
    Connection *candidates;
    int32_t *latest; // for each source, its last row plus 1
} Mixture;

// Adds the candidates from `next` on that are of this sink, and returns the first that is not.
static int32_t mix_in(Mixture *mixture, const Connection *candidates, int32_t next, int32_t sink,
                      float share) {
    for (; next < LENGTH(candidates) && candidates[next].sink == sink; next++) {
        int32_t *latest = &mixture->latest[candidates[next].source];
        if (*latest == 0 || mixture->candidates[*latest - 1].sink != sink) {
            arrput(mixture->candidates, ((Connection){sink, candidates[next].source}));
            *latest = LENGTH(mixture->candidates);
        }
        mixture->candidates[*latest - 1].probability += share * candidates[next].probability;
    }
    return next;
}

void candidates_mix(Connection **candidates, Connection *others, float share,
                    int32_t fragment_count) {
    Mixture mixture = {.latest = NEW(int32_t, fragment_count)};
    for (int32_t sink = 0, own = 0, other = 0; sink < fragment_count; sink++) {
        int32_t first = LENGTH(mixture.candidates);
        own = mix_in(&mixture, *candidates, own, sink, 1 - share);
        other = mix_in(&mixture, others, other, sink, share);
        candidates_keep_likeliest(&mixture.candidates, first, INT32_MAX);
    }
    free(mixture.latest);
    arrfree(others);
    arrfree(*candidates);
    *candidates = mixture.candidates;
}

static bool is_kind(const Design *design, int32_t fragment, FragmentKind kind) {
    return fragment >= 0 && fragment < LENGTH(design->fragments) &&
           design->fragments[fragment].kind == kind;
}

void connections_check(const Design *design, const Connection *connections, bool one_each) {
    const char *list = one_each ? "choices" : "candidates";
    for (int32_t i = 0; i < LENGTH(connections); i++) {
        const Connection *connection = &connections[i];
        if (!is_kind(design, connection->sink, FRAGMENT_SINK) ||
            !is_kind(design, connection->source, FRAGMENT_SOURCE))
            fail("%s: row %d of the %s does not join a sink fragment to a source fragment",
                 design->name, i, list);
        if (one_each && i > 0 && connection->sink <= connections[i - 1].sink)
            fail("%s: row %d of the %s is out of order; sort them by sink", design->name, i, list);
        if (connection->probability < 0 || connection->probability > 1)
            fail("%s: row %d of the %s has a probability outside 0 to 1", design->name, i, list);
    }
}

int32_t *connections_index(const Connection *connections, int32_t fragment_count) {
    int32_t *first = NEW(int32_t, fragment_count + 1);
    for (int32_t i = 0; i < LENGTH(connections); i++)
        first[connections[i].sink + 1]++;
    for (int32_t f = 0; f < fragment_count; f++)
        first[f + 1] += first[f];
    return first;
}

int32_t *choices_drivers(const Design *design, const Connection *choices) {
    int32_t *drivers = NEW(int32_t, LENGTH(design->fragments));
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        drivers[f] = fragment_driver(design, f) == NONE ? NONE : f;
    for (int32_t i = 0; i < LENGTH(choices); i++)
        drivers[choices[i].sink] = choices[i].source;
    return drivers;
}

int32_t fragment_driver(const Design *design, int32_t fragment) {
    Span pins = design->fragments[fragment].pins;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++)
        if (design->pins[p].drives)
            return p;
    return NONE;
}

int32_t fragment_sink_pins(const Design *design, int32_t fragment) {
    Span pins = design->fragments[fragment].pins;
    int32_t count = 0;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++)
        count += !design->pins[p].drives;
    return count;
}
