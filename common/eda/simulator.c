#include "eda/simulator.h"

#include <sys/param.h>

#include "eda/liberty/liberty_syntax.h"
#include "record/report.h"

enum { WORD_BITS = 64 };

// A cell's `state` and `inverse_state` pair their names off, and a bank's bits carry a suffix.
// Returns the name of the state that `name` is the inverse of, or NULL.
static const char *uninverted(FunctionScope *scope, const char *name) {
    Word states = word_of(scope->state), inverses = word_of(scope->inverse_state);
    while (inverses.length > 0) {
        Word state = liberty_next_item(&states), inverse = liberty_next_item(&inverses);
        if (words_equal(inverse, word_of(name)) ||
            words_equal(inverse, (Word){name, strcspn(name, "[<")}))
            return arena_format(&scope->arena, "%.*s%s", (int)state.length, state.text,
                                name + inverse.length);
    }
    return NULL;
}

// Each name that is no pin is a state of its own, or the inverse of one.
static int32_t variable_named(FunctionScope *scope, const char *name) {
    int32_t index = names_find(&scope->pins, word_of(name));
    if (index != NOT_FOUND)
        return index;
    const char *inverted = uninverted(scope, name);
    const char *state = inverted ? inverted : arena_copy(&scope->arena, name);
    index = names_find(&scope->states, word_of(state));
    if (index == NOT_FOUND)
        names_set(&scope->states, state, index = scope->state_count++);
    return -1 - 2 * index - (inverted != NULL);
}

Function function_parse(FunctionScope *scope, const char *text) {
    Function function = {0};
    if (!logic_parse(text, &function.logic))
        return (Function){0};
    bool is_known = true;
    foreach (name, function.logic.variables) {
        arrput(function.variables, variable_named(scope, *name));
        is_known &= scope->is_sequential || arrlast(function.variables) >= 0;
    }
    if (!is_known)
        function_free(&function);
    return function;
}

void function_free(Function *function) {
    logic_free(&function->logic);
    arrfree(function->variables);
}

int32_t function_scope_close(FunctionScope *scope) {
    names_free(&scope->pins);
    names_free(&scope->states);
    arena_free(&scope->arena);
    return scope->state_count;
}

void circuit_add(Circuit *circuit, const Function *function, const int32_t *pins,
                 int32_t first_state, int32_t output) {
    if (!function->logic.steps)
        return;
    int32_t first = LENGTH(circuit->inputs);
    foreach (variable, function->variables)
        arrput(circuit->inputs, *variable < 0 ? first_state - 1 - *variable : pins[*variable]);
    arrput(circuit->gates, ((Gate){&function->logic, output, SPAN_SINCE(circuit->inputs, first)}));
    circuit->most_inputs = MAX(circuit->most_inputs, LENGTH(function->variables));
}

// A depth-first search with a stack of its own, since a chain of gates may be a million long.
typedef struct {
    Circuit *circuit;
    int32_t *gate_of; // for each signal, one more than its gate, until that is placed
    int32_t *visited; // for each gate: 0, or one more than the inputs done
    int32_t *stack;
    Gate *sorted;
    int32_t loops;
} Sorter;

static void place_with_inputs(Sorter *sorter, int32_t start) {
    Circuit *circuit = sorter->circuit;
    arrput(sorter->stack, start);
    sorter->visited[start] = 1;
    while (arrlen(sorter->stack)) {
        int32_t index = arrlast(sorter->stack), next = sorter->visited[index]++ - 1;
        Gate gate = circuit->gates[index];
        if (next == gate.inputs.count) {
            arrput(sorter->sorted, gate);
            sorter->gate_of[gate.output] = 0;
            (void)arrpop(sorter->stack);
            continue;
        }
        int32_t before = sorter->gate_of[circuit->inputs[gate.inputs.first + next]] - 1;
        if (before != NOT_FOUND && sorter->visited[before]) {
            sorter->loops++;
        } else if (before != NOT_FOUND) {
            sorter->visited[before] = 1;
            arrput(sorter->stack, before);
        }
    }
}

// Puts each gate after those that it reads, and returns how many inputs that leaves out.
static int32_t sort_gates(Circuit *circuit, int32_t signal_count) {
    Sorter sorter = {circuit, NEW(int32_t, (size_t)signal_count),
                     NEW(int32_t, arrlenu(circuit->gates))};
    for (int32_t i = 0; i < LENGTH(circuit->gates); i++)
        sorter.gate_of[circuit->gates[i].output] = i + 1;
    for (int32_t i = 0; i < LENGTH(circuit->gates); i++)
        if (!sorter.visited[i])
            place_with_inputs(&sorter, i);
    arrfree(circuit->gates);
    circuit->gates = sorter.sorted;
    arrfree(sorter.stack);
    free(sorter.gate_of);
    free(sorter.visited);
    return sorter.loops;
}

// A pattern for each signal, as if there were no gate.
static void draw_patterns(const Miter *miter, Random random, uint64_t *values) {
    for (int32_t signal = 0; signal < miter->signal_count; signal++)
        values[signal] = random_bits(&random);
    for (int32_t i = 0; i < miter->states.count; i += 2)
        values[miter->states.first + i + 1] = ~values[miter->states.first + i];
    values[miter->low] = 0;
    values[miter->high] = UINT64_MAX;
}

static void evaluate(const Circuit *circuit, uint64_t *values) {
    uint64_t *inputs = NEW(uint64_t, (size_t)circuit->most_inputs);
    foreach (gate, circuit->gates) {
        for (int32_t i = 0; i < gate->inputs.count; i++)
            inputs[i] = values[circuit->inputs[gate->inputs.first + i]];
        values[gate->output] = logic_evaluate(gate->logic, inputs);
    }
    free(inputs);
}

typedef struct {
    int64_t bits, patterns;
} Mismatches;

static Mismatches compare_outputs(const Miter *miter, uint64_t *const *values, int32_t patterns) {
    uint64_t mask = patterns < WORD_BITS ? (UINT64_C(1) << patterns) - 1 : UINT64_MAX, any = 0;
    Mismatches found = {0};
    foreach (output, miter->outputs) {
        uint64_t wrong = values[MITER_TRUE][output->signals[MITER_TRUE]] ^
                         values[MITER_RECOVERED][output->signals[MITER_RECOVERED]];
        found.bits += __builtin_popcountll(wrong & mask);
        any |= wrong & mask;
    }
    found.patterns = __builtin_popcountll(any);
    return found;
}

static Mismatches count_mismatches(const Miter *miter, int32_t patterns, Random random) {
    int64_t bits = 0, wrong_patterns = 0;
    size_t count = (size_t)miter->signal_count;
#pragma omp parallel reduction(+ : bits, wrong_patterns)
    {
        uint64_t *values[MITER_SIDES] = {NEW(uint64_t, count), NEW(uint64_t, count)};
#pragma omp for
        for (int32_t first = 0; first < patterns; first += WORD_BITS) {
            draw_patterns(miter, random_fork(random, (uint64_t)first), values[MITER_TRUE]);
            memcpy(values[MITER_RECOVERED], values[MITER_TRUE], count * sizeof(uint64_t));
            for (MiterSide side = 0; side < MITER_SIDES; side++)
                evaluate(&miter->circuits[side], values[side]);
            Mismatches found = compare_outputs(miter, values, patterns - first);
            bits += found.bits;
            wrong_patterns += found.patterns;
        }
        free(values[MITER_TRUE]);
        free(values[MITER_RECOVERED]);
    }
    return (Mismatches){bits, wrong_patterns};
}

MiterErrors miter_run(Miter *miter, int32_t patterns, Random random) {
    MiterErrors errors = {LENGTH(miter->outputs), patterns};
    sort_gates(&miter->circuits[MITER_TRUE], miter->signal_count);
    errors.loops = sort_gates(&miter->circuits[MITER_RECOVERED], miter->signal_count);
    Mismatches found = count_mismatches(miter, patterns, random);
    errors.hamming_distance = percent((double)found.bits, (double)errors.outputs * patterns);
    errors.output_error_rate = percent((double)found.patterns, errors.outputs ? patterns : 0);
    for (MiterSide side = 0; side < MITER_SIDES; side++) {
        arrfree(miter->circuits[side].gates);
        arrfree(miter->circuits[side].inputs);
    }
    arrfree(miter->outputs);
    return errors;
}
