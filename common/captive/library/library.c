#include "captive/library/library.h"

#include <string.h>

#include "base/array.h"

Library library_new(Rules rules, Arena arena) {
    Library library = {.rules = rules, .arena = arena};
    APPEND_ALL(library.layers, rules.layers);
    return library;
}

void cell_free(Cell *cell) {
    arrfree(cell->shapes);
    arrfree(cell->labels);
}

void library_free(Library *library) {
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        cell_free(&library->cells[i]);
    arrfree(library->cells);
    arrfree(library->classes);
    arrfree(library->layers);
    rules_free(&library->rules);
    arena_free(&library->arena);
}

static int32_t coarsened(int32_t grid, int32_t unit) {
    if (grid == NO_RULE || unit == 0)
        return grid;
    int64_t multiple = (int64_t)grid / common_divisor(grid, unit) * unit;
    if (multiple > 100 * PM_PER_UM)
        fail("the rules' grid of %d pm does not suit a database unit of %d pm; change it", grid,
             unit);
    return (int32_t)multiple;
}

void library_set_unit(Library *library, int32_t unit) {
    library->unit = unit;
    library->rules.grid = coarsened(library->rules.grid, unit);
    library->rules.edit_grid = coarsened(library->rules.edit_grid, unit);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Cell *)a)->name, ((const Cell *)b)->name);
}

void library_sort(Library *library) {
    SORT(library->cells, compare_names);
    for (int32_t i = 1; i < LENGTH(library->cells); i++)
        if (compare_names(&library->cells[i - 1], &library->cells[i]) == 0)
            fail("the library has two cells named %s; remove one", library->cells[i].name);
}

const Cell *library_find_cell(const Library *library, const char *name) {
    if (!library->cells)
        return NULL;
    return bsearch(&(Cell){.name = name}, library->cells, arrlenu(library->cells), sizeof(Cell),
                   compare_names);
}

bool library_uses(const Library *library, int32_t layer) {
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        for (int32_t k = 0; k < LENGTH(library->cells[i].shapes); k++)
            if (library->cells[i].shapes[k].layer == layer)
                return true;
    return false;
}

const char *variant_name(const char *name, int32_t variant, Arena *arena) {
    return variant ? arena_format(arena, "%s__v%d", name, variant) : name;
}

const char *variant_base(const char *name, Arena *arena) {
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    bool is_variant = name[length] && length > 3 && strncmp(name + length - 3, "__v", 3) == 0;
    return is_variant ? arena_text(arena, name, length - 3) : name;
}

Rect *cell_rects(const Cell *cell, int32_t layer) {
    Rect *rects = NULL;
    for (int32_t i = 0; i < LENGTH(cell->shapes); i++)
        if (cell->shapes[i].layer == layer)
            arrput(rects, cell->shapes[i].rect);
    return rects;
}
