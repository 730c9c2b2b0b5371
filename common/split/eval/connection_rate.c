#include "split/eval/connection_rate.h"

#include <math.h>

#include "base/array.h"
#include "split/eval/origin.h"
#include "split/match/matching.h"

enum { CALIBRATION_BINS = 10 };

// All in sink pins, but for the counts of fragments.
typedef struct {
    int64_t cut, seen, unscored;
    int64_t sink_fragments, source_fragments;
    int64_t right, nearest_right, covered;
    int64_t *hits_at_rank; // an stb_ds array, as long as the longest list
    double *hit_rates;     // likewise: in percent, at each rank or before it
} Tally;

static bool is_scored(const Attack *attack, int32_t fragment) {
    return attack->key.fragments[fragment].source != NONE && key_selects(&attack->key, fragment);
}

static bool is_right(const Attack *attack, Connection connection) {
    return is_scored(attack, connection.sink) &&
           attack->key.fragments[connection.sink].source == connection.source;
}

static void count_fragments(const Attack *attack, Tally *tally) {
    const Design *design = &attack->design;
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        uint8_t kind = design->fragments[f].kind;
        int32_t pins = fragment_sink_pins(design, f);
        if (!is_scored(attack, f)) {
            tally->unscored += key_selects(&attack->key, f) ? pins : 0;
            continue;
        }
        *(kind == FRAGMENT_SINK ? &tally->cut : &tally->seen) += pins;
        tally->sink_fragments += kind == FRAGMENT_SINK;
        tally->source_fragments += kind == FRAGMENT_SOURCE;
    }
}

static int64_t right_pins(const Attack *attack, const Connection *choices) {
    int64_t pins = 0;
    foreach (choice, choices)
        pins += is_right(attack, *choice) ? fragment_sink_pins(&attack->design, choice->sink) : 0;
    return pins;
}

// A method that looks beyond the candidates may be right outside them, and that counts as covered.
static void count_hits(const Attack *attack, Tally *tally) {
    const Design *design = &attack->design;
    int32_t *first = connections_index(attack->candidates, LENGTH(design->fragments));
    int32_t *chosen = choices_drivers(design, attack->choices);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        if (design->fragments[f].kind != FRAGMENT_SINK || !is_scored(attack, f))
            continue;
        int32_t rank = 0, count = first[f + 1] - first[f], pins = fragment_sink_pins(design, f);
        while (rank < count && !is_right(attack, attack->candidates[first[f] + rank]))
            rank++;
        while (LENGTH(tally->hits_at_rank) < count)
            arrput(tally->hits_at_rank, 0);
        if (rank < count)
            tally->hits_at_rank[rank] += pins;
        if (rank < count || is_right(attack, (Connection){f, chosen[f]}))
            tally->covered += pins;
    }
    int64_t hits = 0;
    foreach (at_rank, tally->hits_at_rank)
        arrput(tally->hit_rates, percent((double)(hits += *at_rank), (double)tally->cut));
    free(chosen);
    free(first);
}

// NaN if longer lists than the attack has made could hold more.
static double hit_rate_of_top(const Design *design, const Tally *tally, int32_t top) {
    int32_t longest = LENGTH(tally->hits_at_rank);
    double rate =
        longest ? tally->hit_rates[MIN(top, longest) - 1] : percent(0, (double)tally->cut);
    if (top <= longest || !(rate < 100))
        return rate;
    note("%s: no sink has more than %d candidates, so there is no top %d; raise --count of "
         "frag2feat, or of netmatch for nearest and flow",
         design->name, longest, top);
    return NAN;
}

// NONE if no length of list reaches the rate.
static int32_t length_for(const Tally *tally, double hit_rate) {
    for (int32_t rank = 0; rank < LENGTH(tally->hit_rates); rank++)
        if (tally->hit_rates[rank] >= hit_rate)
            return rank + 1;
    return NONE;
}

static double calibration_error(const Attack *attack) {
    double excess[CALIBRATION_BINS] = {0}, pins = 0, error = 0;
    foreach (choice, attack->choices) {
        if (isnan(choice->probability) || !is_scored(attack, choice->sink))
            continue;
        int32_t weight = fragment_sink_pins(&attack->design, choice->sink);
        int bin = MIN((int)(choice->probability * CALIBRATION_BINS), CALIBRATION_BINS - 1);
        excess[bin] += weight * ((double)choice->probability - is_right(attack, *choice));
        pins += weight;
    }
    for (int bin = 0; bin < CALIBRATION_BINS; bin++)
        error += fabs(excess[bin]);
    return percent(error, pins);
}

static Tally tally_of(const Attack *attack) {
    Connection *nearest = match_nearest(&attack->design);
    Tally tally = {.right = right_pins(attack, attack->choices),
                   .nearest_right = right_pins(attack, nearest)};
    count_fragments(attack, &tally);
    count_hits(attack, &tally);
    arrfree(nearest);
    return tally;
}

void evaluate_connections(const Attack *attack, HitRateOptions hit_options, Report *report) {
    const Design *design = &attack->design;
    Tally tally = tally_of(attack);
    double cut = (double)tally.cut;
    Arena arena = {0};
    report_start_attack(report, attack);
    report_count(report, "sink_pins", "cut pins", tally.cut);
    report_count(report, "sink_fragments", "sinks", tally.sink_fragments);
    report_count(report, "source_fragments", "sources", tally.source_fragments);
    report_count(report, "uncut_pins", NULL, tally.seen);
    report_count(report, "recovered_pins", NULL, tally.right);
    report_count(report, "missed_pins", NULL, tally.cut - tally.right);
    report_real(report, "ccr", "CCR", percent((double)tally.right, cut));
    report_real(report, "nearest_ccr", "nearest", percent((double)tally.nearest_right, cut));
    report_real(report, "coverage", "coverage", percent((double)tally.covered, cut));
    report_count(report, "top_k", NULL, hit_options.top);
    report_real(report, "top_k_hit_rate", arena_format(&arena, "top %d", hit_options.top),
                hit_rate_of_top(design, &tally, hit_options.top));
    report_real(report, "list_hit_rate", NULL, hit_options.hit_rate);
    report_count(report, "list_size", arena_format(&arena, "for %g%%", hit_options.hit_rate),
                 length_for(&tally, hit_options.hit_rate));
    report_real(report, "netlist_recovered", "netlist",
                percent((double)(tally.seen + tally.right), (double)tally.seen + cut));
    report_real(report, "calibration_error", "cal. error", calibration_error(attack));
    report_count(report, "unscored_sink_pins", "unscored", tally.unscored);
    for (NetFault fault = 0; fault < NET_FAULTS; fault++)
        report_count(report, arena_format(&arena, "%s_nets", net_fault_name(fault)), NULL,
                     attack->key.is_selected ? NONE : attack->key.unscored[fault]);
    report_flag(report, "trained_on_design", NULL, attack->scoring.trained_on_it);
    report_flag(report, "fell_back", NULL, attack->scoring.fell_back);
    report_reals(report, "hit_rates", tally.hit_rates, arrlenu(tally.hit_rates));
    if (attack->scoring.trained_on_it)
        note("%s: the model was trained on this layout, so these figures flatter it", design->name);
    arena_free(&arena);
    arrfree(tally.hits_at_rank);
    arrfree(tally.hit_rates);
}
