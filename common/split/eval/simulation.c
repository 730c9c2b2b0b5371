#include "split/eval/simulation.h"

#include "split/eval/circuit.h"
#include "split/eval/origin.h"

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
static void assign_signals(const SignalTable *table, const Attack *attack, int32_t *truth,
                           int32_t *recovered) {
    size_t count = arrlenu(attack->design.fragments);
    int32_t *chosen = choices_drivers(&attack->design, attack->choices);
    int32_t *own = NEW(int32_t, count);
    for (size_t i = 0; i < count; i++)
        own[i] = signal_from_driver(table, (int32_t)i);
    for (size_t i = 0; i < count; i++) {
        FragmentKey key = attack->key.fragments[i];
        if (key.source == NONE) {
            truth[i] = recovered[i] = table->first_net + key.net;
        } else if (!key_selects(&attack->key, (int32_t)i)) {
            truth[i] = recovered[i] = own[key.source];
        } else {
            truth[i] = own[key.source];
            recovered[i] = chosen[i] == NONE ? own[i] : own[chosen[i]];
        }
    }
    foreach (tie, attack->key.ties)
        truth[tie->fragment] = recovered[tie->fragment] = tie->is_ground ? table->low : table->high;
    free(chosen);
    free(own);
}

static Miter miter_of(const SignalTable *table, const Attack *attack) {
    size_t count = arrlenu(attack->design.fragments);
    int32_t *truth = NEW(int32_t, count), *recovered = NEW(int32_t, count);
    assign_signals(table, attack, truth, recovered);
    Miter miter = {.circuits = {circuit_wire(table, truth), circuit_wire(table, recovered)},
                   .states = {table->first_state, table->first_fragment - table->first_state},
                   .low = table->low,
                   .high = table->high,
                   .signal_count = table->signal_count};
    int32_t *observed = observed_fragments(table, &attack->key);
    foreach (fragment, observed)
        arrput(miter.outputs, ((MiterOutput){{truth[*fragment], recovered[*fragment]}}));
    arrfree(observed);
    free(truth);
    free(recovered);
    return miter;
}

void evaluate_function(const Attack *attack, int32_t patterns, uint64_t seed, Report *report) {
    const Design *design = &attack->design;
    SignalTable table = signal_table_new(design);
    check_functions(&table);
    Miter miter = miter_of(&table, attack);
    MiterErrors errors = miter_run(&miter, patterns, random_from_seed(seed));
    signal_table_free(&table);
    report_start_attack(report, attack);
    report_count(report, "outputs", "outputs", errors.outputs);
    report_count(report, "patterns", "patterns", patterns);
    report_count(report, "pattern_seed", NULL, (int64_t)seed);
    report_real(report, "hamming_distance", "HD", errors.hamming_distance);
    report_real(report, "output_error_rate", "OER", errors.output_error_rate);
    report_count(report, "loops", "loops", errors.loops);
}
