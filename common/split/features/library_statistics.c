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

static void find_medians(const Design *design, LibraryStatistics *stats) {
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
    stats->capacitance = median(capacitances);
    stats->max_load = median(max_loads);
    stats->delay = median(delays);
    stats->row_height = (int32_t)fmaxf(median(heights), 0);
}

// Estimates from fixed random patterns, so that the work does not grow with 2 to the inputs.
static void sample_function(const Logic *logic, MasterStatistics *stats) {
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
    stats->ones = (float)ones / (64 * PATTERN_WORDS);
    stats->inverts = (float)(falls - rises) / (float)MAX(falls + rises, 1);
    free(inputs);
}

static MasterStatistics describe_master(const Design *design, const Master *master) {
    MasterStatistics stats = {NAN, NAN, NAN};
    for (int32_t t = 0; t < master->terminal_count; t++) {
        const Terminal *terminal = &design->terminals[master->first_terminal + t];
        Logic logic;
        if (terminal->is_output && logic_parse(terminal->function, &logic)) {
            stats.drive = terminal->max_load;
            sample_function(&logic, &stats);
            logic_free(&logic);
            break;
        }
    }
    return stats;
}

LibraryStatistics library_statistics_new(const Design *design) {
    LibraryStatistics stats = {.masters = NEW(MasterStatistics, LENGTH(design->masters)),
                               .terminals = NEW(TerminalStatistics, LENGTH(design->terminals))};
    find_medians(design, &stats);
    for (int32_t m = 0; m < LENGTH(design->masters); m++)
        stats.masters[m] = describe_master(design, &design->masters[m]);
    for (int32_t p = 0; p < LENGTH(design->pins); p++) {
        const Pin *pin = &design->pins[p];
        if (pin->cell == NONE)
            continue;
        const Fragment *fragment = &design->fragments[pin->fragment];
        TerminalStatistics *terminal = &stats.terminals[pin->terminal];
        terminal->count++;
        terminal->cut += fragment->kind != FRAGMENT_WHOLE;
        terminal->fanout += (float)(fragment->pins.count - 1);
    }
    return stats;
}

void library_statistics_free(LibraryStatistics *stats) {
    free(stats->masters);
    free(stats->terminals);
}
