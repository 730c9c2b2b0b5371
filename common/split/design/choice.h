// What the attack concludes: ranked candidates for each sink fragment, and the one chosen.
#ifndef FABVEIL_SPLIT_DESIGN_CHOICE_H
#define FABVEIL_SPLIT_DESIGN_CHOICE_H

#include "record/table.h"
#include "split/design/design.h"

// A source fragment that may drive a sink fragment. Lists of them are stb_ds arrays sorted by
// sink. Among candidates a sink's likeliest source comes first; among choices a sink occurs at
// most once, and not at all if nothing could be chosen.
typedef struct {
    int32_t sink, source;
    float probability; // NaN if no model gave one
} Connection;

extern const Table CANDIDATES, CHOICES;

// Puts candidates in that order, as after another program has rescored them. Equals keep their
// places, and those with no probability come last.
void candidates_sort(Connection *candidates);

// Sorts one sink's candidates, which run from `first` to the end, and keeps at most `most`.
void candidates_keep_likeliest(Connection **candidates, int32_t first, int32_t most);

// Gives `others`, which it frees, this share of each probability in `candidates`.
void candidates_mix(Connection **candidates, Connection *others, float share,
                    int32_t fragment_count);

// Fails unless each connection joins a sink to a source, and choices are in order.
void connections_check(const Design *design, const Connection *connections, bool one_each);

// The connections for fragment f are first[f] up to first[f + 1]. The caller frees the result.
int32_t *connections_index(const Connection *connections, int32_t fragment_count);

// For each fragment, the one that holds its driver: itself if it has one, else the source chosen
// for it, else NONE. The caller frees the result.
int32_t *choices_drivers(const Design *design, const Connection *choices);

// The pin that drives a fragment from within, or NONE.
int32_t fragment_driver(const Design *design, int32_t fragment);
int32_t fragment_sink_pins(const Design *design, int32_t fragment);

#endif
