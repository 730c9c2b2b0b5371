#include "captive/library/classes.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/random.h"
#include "eda/liberty/logic.h"

enum { TABLE_INPUTS = 6 }; // a truth table of six inputs fills 64 bits

void library_add_class(Library *library, const char *name) {
    int32_t place = 0;
    while (place < LENGTH(library->classes) && strcmp(library->classes[place], name) < 0)
        place++;
    if (*name && (place == LENGTH(library->classes) || strcmp(library->classes[place], name) != 0))
        arrins(library->classes, place, name);
}

static const char *matching_class(const ClassPattern *patterns, const char *name) {
    foreach (pattern, patterns)
        if (strcmp(pattern->pattern, name) == 0 || fnmatch(pattern->pattern, name, 0) == 0)
            return pattern->name;
    return "";
}

void classify_by_name(Library *library, const ClassPattern *patterns) {
    foreach (cell, library->cells) {
        cell->class_name = matching_class(patterns, cell->name);
        if (!*cell->class_name)
            cell->class_name = matching_class(patterns, variant_base(cell->name, &library->arena));
        library_add_class(library, cell->class_name);
    }
}

typedef struct {
    const char **inputs;
    Logic *outputs; // each output's function, then its three_state
} Gate;

static int32_t input_index(const Gate *gate, const char *name) {
    for (int32_t i = 0; i < LENGTH(gate->inputs); i++)
        if (strcmp(gate->inputs[i], name) == 0)
            return i;
    return NOT_FOUND;
}

static bool add_output(Gate *gate, const char *function) {
    Logic logic;
    if (!logic_parse(function, &logic))
        return false;
    arrput(gate->outputs, logic);
    foreach (variable, logic.variables)
        if (input_index(gate, *variable) == NOT_FOUND)
            return false;
    return true;
}

// Returns whether truth tables can describe the cell.
static bool read_gate(const LibertyCell *cell, Gate *gate) {
    foreach (pin, cell->pins)
        if (pin->direction == PIN_INPUT)
            arrput(gate->inputs, pin->name);
    foreach (pin, cell->pins)
        if (pin->direction == PIN_OUTPUT &&
            !(add_output(gate, pin->function) &&
              add_output(gate, *pin->three_state ? pin->three_state : "0")))
            return false;
    return !cell->is_sequential && LENGTH(gate->inputs) <= TABLE_INPUTS;
}

static uint64_t truth_table(const Gate *gate, const Logic *logic, const uint64_t *columns) {
    uint64_t values[TABLE_INPUTS];
    for (int32_t i = 0; i < LENGTH(logic->variables); i++)
        values[i] = columns[MAX(0, input_index(gate, logic->variables[i]))];
    return logic_evaluate(logic, values);
}

// A hash of the outputs in any order: the least one over all orders of the inputs from `first` on.
static uint64_t least_hash(const Gate *gate, uint64_t *columns, int32_t first) {
    uint64_t least = UINT64_MAX;
    if (first == LENGTH(gate->inputs)) {
        least = (uint64_t)first;
        for (int32_t i = 0; i < LENGTH(gate->outputs); i += 2)
            least += scramble(truth_table(gate, &gate->outputs[i], columns) +
                              scramble(truth_table(gate, &gate->outputs[i + 1], columns) + 9));
    }
    for (int32_t i = first; i < LENGTH(gate->inputs); i++) {
        uint64_t swapped[TABLE_INPUTS];
        memcpy(swapped, columns, sizeof swapped);
        swapped[first] = columns[i];
        swapped[i] = columns[first];
        uint64_t hash = least_hash(gate, swapped, first + 1);
        least = MIN(least, hash);
    }
    return least;
}

static uint64_t spelling_hash(const LibertyCell *cell) {
    uint64_t hash = 0;
    foreach (pin, cell->pins)
        if (pin->direction != PIN_UNSPECIFIED)
            hash += random_fork_named(random_fork_named((Random){0}, pin->name), pin->function).key;
    return hash;
}

// 0 for a cell without outputs.
static uint64_t function_hash(const LibertyCell *cell) {
    uint64_t columns[TABLE_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                      0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    bool drives = false;
    foreach (pin, cell->pins)
        drives |= pin->direction == PIN_OUTPUT;
    Gate gate = {0};
    uint64_t hash = read_gate(cell, &gate) ? least_hash(&gate, columns, 0) : spelling_hash(cell);
    foreach (output, gate.outputs)
        logic_free(output);
    arrfree(gate.outputs);
    arrfree(gate.inputs);
    return drives ? hash : 0;
}

// "NAND2" for NAND2_X1 and NAND2X1, "nand2" for sky130_fd_sc_hd__nand2_1.
static const char *family_name(const char *name, Arena *arena) {
    const char *start = strstr(name, "__") ? strstr(name, "__") + 2 : name, *end = strchr(name, 0);
    while (end > start && isdigit((unsigned char)end[-1]))
        end--;
    const char *digits = end;
    end -= end > start && *end && end[-1] == 'X';
    end -= end > start && *end && end[-1] == '_';
    return end > start && end < digits ? arena_text(arena, start, (size_t)(end - start)) : name;
}

// Names the class after the shortest name among its cells.
static void name_class(Library *library, const uint64_t *hashes, uint64_t hash) {
    const char *name = NULL;
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        if (hashes[i] == hash && (!name || strlen(library->cells[i].name) < strlen(name)))
            name = library->cells[i].name;
    const char *family = family_name(name, &library->arena);
    foreach (taken, library->classes)
        family = strcmp(*taken, family) == 0 ? name : family;
    library_add_class(library, family);
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        if (hashes[i] == hash)
            library->cells[i].class_name = family;
}

void classify_by_function(Library *library, const Liberty *liberty) {
    uint64_t *hashes = NEW(uint64_t, arrlenu(library->cells));
    for (int32_t i = 0; i < LENGTH(library->cells); i++) {
        const LibertyCell *cell = liberty_cell(liberty, library->cells[i].name);
        hashes[i] = cell ? function_hash(cell) : 0;
    }
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        if (hashes[i] && !*library->cells[i].class_name)
            name_class(library, hashes, hashes[i]);
    free(hashes);
    if (!library->classes)
        fail("the Liberty file gives no cell of this library a function; check that they match");
}
