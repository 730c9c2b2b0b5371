#include "split/eval/simulation.h"

#include <string.h>

#include "split/eval/circuit.h"

enum { WORD_BITS = 64 };
typedef enum { TRUE_WIRING, RECOVERED_WIRING, WIRINGS } Wiring;

typedef struct {
    SignalTable table;
    int32_t *signals[WIRINGS]; // for each fragment
    Circuit circuits[WIRINGS];
    int32_t *observed; // for each output, its fragment
} Bench;

typedef struct {
    int64_t bits, patterns;
} Errors;

static bool has_unknown_output(const SignalTable *table, const Master *master) {
    const Terminal *terminals = table->design->terminals;
    foreach (terminal, terminals, master_terminals(master))
        if (terminal->is_output && !table->functions[terminal - terminals].logic.steps)
            return true;
    return false;
}

static void check_functions(const SignalTable *table) {
    const Design *design = table->design;
    const Master *example = NULL;
    int32_t unknown = 0, known = 0;
    foreach (function, table->functions, SPAN_SINCE(design->terminals, 0))
        known += function->logic.steps != NULL;
    foreach (master, design->masters)
        if (!master->sequential && has_unknown_output(table, master)) {
            example = master;
            unknown++;
        }
    if (unknown && !known)
        fail("%s: the stream holds no cell's function; give layout2frag the Liberty files with "
             "--lib",
             design->name);
    if (unknown)
        note("%s: %d kinds of cell, such as %s, have no known function and are cut like flip-flops",
             design->name, unknown, example->name);
}

// Output ports, and the data inputs of the cells at which the circuit is cut.
static int32_t *observed_fragments(const SignalTable *table, const AnswerKey *key) {
    const Design *design = table->design;
    bool *is_cut = NEW(bool, arrlenu(design->masters));
    foreach (master, design->masters)
        is_cut[master - design->masters] = master->sequential || has_unknown_output(table, master);
    int32_t *observed = NULL;
    foreach (pin, design->pins)
        if (!pin->drives && key->fragments[pin->fragment].source != NONE &&
            (pin->cell == NONE || (is_cut[design->cells[pin->cell].master] &&
                                   !design->terminals[pin->terminal].is_clock)))
            arrput(observed, pin->fragment);
    free(is_cut);
    return observed;
}

// A net that is not scored carries the same signal in both wirings: a random one, or its supply.
// One that is not selected is wired rightly in both.
static void assign_signals(Bench *bench, const Attack *attack) {
    size_t count = arrlenu(attack->design.fragments);
    int32_t *chosen = choices_drivers(&attack->design, attack->choices);
    int32_t *own = NEW(int32_t, count);
    int32_t *truth = bench->signals[TRUE_WIRING] = NEW(int32_t, count);
    int32_t *recovered = bench->signals[RECOVERED_WIRING] = NEW(int32_t, count);
    for (size_t i = 0; i < count; i++)
        own[i] = signal_from_driver(&bench->table, (int32_t)i);
    for (size_t i = 0; i < count; i++) {
        FragmentKey key = attack->key.fragments[i];
        if (key.source == NONE) {
            truth[i] = recovered[i] = bench->table.first_net + key.net;
        } else if (!key_selects(&attack->key, (int32_t)i)) {
            truth[i] = recovered[i] = own[key.source];
        } else {
            truth[i] = own[key.source];
            recovered[i] = chosen[i] == NONE ? own[i] : own[chosen[i]];
        }
    }
    foreach (tie, attack->key.ties)
        truth[tie->fragment] = recovered[tie->fragment] =
            tie->is_ground ? bench->table.low : bench->table.high;
    free(chosen);
    free(own);
}

static Errors compare_outputs(const Bench *bench, uint64_t *const *values, int32_t patterns) {
    uint64_t mask = patterns < WORD_BITS ? (UINT64_C(1) << patterns) - 1 : UINT64_MAX, any = 0;
    Errors errors = {0};
    foreach (fragment, bench->observed) {
        uint64_t wrong = values[TRUE_WIRING][bench->signals[TRUE_WIRING][*fragment]] ^
                         values[RECOVERED_WIRING][bench->signals[RECOVERED_WIRING][*fragment]];
        errors.bits += __builtin_popcountll(wrong & mask);
        any |= wrong & mask;
    }
    errors.patterns = __builtin_popcountll(any);
    return errors;
}

static Errors count_errors(const Bench *bench, int32_t patterns, Random random) {
    int64_t bits = 0, wrong_patterns = 0;
    size_t count = (size_t)bench->table.signal_count;
#pragma omp parallel reduction(+ : bits, wrong_patterns)
    {
        uint64_t *values[WIRINGS] = {NEW(uint64_t, count), NEW(uint64_t, count)};
        uint64_t *scratch = NEW(uint64_t, (size_t)bench->circuits->most_inputs);
#pragma omp for
        for (int32_t first = 0; first < patterns; first += WORD_BITS) {
            signals_randomise(&bench->table, random_fork(random, (uint64_t)first),
                              values[TRUE_WIRING]);
            memcpy(values[RECOVERED_WIRING], values[TRUE_WIRING], count * sizeof(uint64_t));
            for (Wiring wiring = 0; wiring < WIRINGS; wiring++)
                circuit_run(&bench->circuits[wiring], values[wiring], scratch);
            Errors errors = compare_outputs(bench, values, patterns - first);
            bits += errors.bits;
            wrong_patterns += errors.patterns;
        }
        free(values[TRUE_WIRING]);
        free(values[RECOVERED_WIRING]);
        free(scratch);
    }
    return (Errors){bits, wrong_patterns};
}

void evaluate_function(const Attack *attack, int32_t patterns, uint64_t seed, Report *report) {
    const Design *design = &attack->design;
    Bench bench = {signal_table_new(design)};
    check_functions(&bench.table);
    bench.observed = observed_fragments(&bench.table, &attack->key);
    assign_signals(&bench, attack);
    for (Wiring wiring = 0; wiring < WIRINGS; wiring++)
        bench.circuits[wiring] = circuit_wire(&bench.table, bench.signals[wiring]);
    Errors errors = count_errors(&bench, patterns, random_from_seed(seed));
    int32_t outputs = LENGTH(bench.observed);
    report_start_row(report);
    report_text(report, "design", "design", design->name);
    report_text(report, "split", "split", design->layers[design->split].name);
    report_count(report, "outputs", "outputs", outputs);
    report_count(report, "patterns", "patterns", patterns);
    report_real(report, "hamming_distance", "HD",
                percent((double)errors.bits, (double)outputs * patterns));
    report_real(report, "output_error_rate", "OER",
                percent((double)errors.patterns, outputs ? patterns : 0));
    report_count(report, "loops", "loops", bench.circuits[RECOVERED_WIRING].loops);
    for (Wiring wiring = 0; wiring < WIRINGS; wiring++) {
        circuit_free(&bench.circuits[wiring]);
        free(bench.signals[wiring]);
    }
    arrfree(bench.observed);
    signal_table_free(&bench.table);
}
