#include "split/features/library_statistics.h"

#include <math.h>

#include "base/random.h"
#include "eda/liberty/logic.h"

enum { PATTERN_WORDS = 16 };

static int by_value(const void *a, const void *b) {
    return COMPARE(*(const float *)a, *(const float *)b);
}

static void collect(float **values, float value) {
    if (value > 0)
        arrput(*values, value);
}

// Frees the list.
static float median(float *values) {
    SORT(values, by_value);
    float middle = values ? values[LENGTH(values) / 2] : NAN;
    arrfree(values);
    return middle;
}

static void find_medians(const Design *design, LibraryUse *use) {
    float *capacitances = NULL, *max_loads = NULL, *delays = NULL, *heights = NULL;
    for (int32_t p = 0; p < LENGTH(design->pins); p++) {
        const Pin *pin = &design->pins[p];
        if (pin->cell == NONE)
            continue;
        const Terminal *terminal = &design->terminals[pin->terminal];
        if (pin->drives) {
            collect(&max_loads, terminal->max_load);
            collect(&delays, terminal->delay);
            collect(&heights, (float)design->masters[design->cells[pin->cell].master].height);
        } else {
            collect(&capacitances, terminal->capacitance);
        }
    }
    use->capacitance = median(capacitances);
    use->max_load = median(max_loads);
    use->delay = median(delays);
    use->row_height = (int32_t)fmaxf(median(heights), 0);
}

// Estimates from fixed random patterns, so that the work does not grow with 2 to the inputs.
static void sample_function(const Logic *logic, MasterUse *use) {
    int32_t count = LENGTH(logic->variables), ones = 0, falls = 0, rises = 0;
    uint64_t *inputs = NEW(uint64_t, count);
    Random random = random_from_seed(0);
    for (int word = 0; word < PATTERN_WORDS; word++) {
        for (int32_t i = 0; i < count; i++)
            inputs[i] = random_bits(&random);
        uint64_t before = logic_evaluate(logic, inputs);
        for (int32_t i = 0; i < count; i++)
            inputs[i] |= random_bits(&random);
        uint64_t after = logic_evaluate(logic, inputs);
        ones += __builtin_popcountll(before);
        falls += __builtin_popcountll(before & ~after);
        rises += __builtin_popcountll(~before & after);
    }
    use->ones = (float)ones / (64 * PATTERN_WORDS);
    use->inverts = (float)(falls - rises) / (float)MAX(falls + rises, 1);
    free(inputs);
}

static MasterUse describe_master(const Design *design, const Master *master) {
    MasterUse use = {NAN, NAN, NAN};
    for (int32_t t = 0; t < master->terminal_count; t++) {
        const Terminal *terminal = &design->terminals[master->first_terminal + t];
        Logic logic;
        if (terminal->is_output && logic_parse(terminal->function, &logic)) {
            use.drive = terminal->max_load;
            sample_function(&logic, &use);
            logic_free(&logic);
            break;
        }
    }
    return use;
}

LibraryUse library_use_new(const Design *design) {
    LibraryUse use = {.masters = NEW(MasterUse, LENGTH(design->masters)),
                      .terminals = NEW(TerminalUse, LENGTH(design->terminals))};
    find_medians(design, &use);
    for (int32_t m = 0; m < LENGTH(design->masters); m++)
        use.masters[m] = describe_master(design, &design->masters[m]);
    for (int32_t p = 0; p < LENGTH(design->pins); p++) {
        const Pin *pin = &design->pins[p];
        if (pin->cell == NONE)
            continue;
        const Fragment *fragment = &design->fragments[pin->fragment];
        TerminalUse *terminal = &use.terminals[pin->terminal];
        terminal->count++;
        terminal->cut += fragment->kind != FRAGMENT_WHOLE;
        terminal->fanout += (float)(fragment->pins.count - 1);
    }
    return use;
}

void library_use_free(LibraryUse *use) {
    free(use->masters);
    free(use->terminals);
}
