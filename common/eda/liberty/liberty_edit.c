#include "eda/liberty/liberty_edit.h"

#include <math.h>

#include "eda/liberty/liberty.h"

typedef struct {
    FILE *file;
    const char *done; // the text is written up to here
    const LibertyScope *scope;
    const AddedLoad *loads;
} Editor;

static void copy_to(Editor *editor, const char *place) {
    fwrite(editor->done, 1, (size_t)(place - editor->done), editor->file);
    editor->done = place;
}

static bool is_capacitance(const LibertyNode *node) {
    static const char *const NAMES[] = {"capacitance", "rise_capacitance", "fall_capacitance",
                                        "rise_capacitance_range", "fall_capacitance_range"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (liberty_is(node, NAMES[i]))
            return true;
    return false;
}

// 0 if none of the group's pins has one.
static double load_of(const Editor *editor, const LibertyNode *group) {
    const LibertyNode *members = liberty_node(group->children, "members");
    Arena arena = {0};
    double greatest = NAN;
    for (Word list = (members ? members : group)->value, item;
         (item = liberty_next_item(&list)).length;) {
        const char *name = arena_text(&arena, item.text, item.length);
        foreach (load, editor->loads)
            if (liberty_names_pin(name, load->pin))
                greatest = fmax(greatest, load->femtofarads);
    }
    arena_free(&arena);
    return isnan(greatest) ? 0 : greatest;
}

static void put_capacitance(const Editor *editor, double femtofarads) {
    fprintf(editor->file, "%.7g", fmax(0, femtofarads) / editor->scope->femtofarads);
}

static void add_to_attribute(Editor *editor, const LibertyNode *attribute, double load) {
    for (Word list = attribute->value, item; (item = liberty_next_item(&list)).length;) {
        copy_to(editor, item.text);
        put_capacitance(editor, strtod(item.text, NULL) * editor->scope->femtofarads + load);
        editor->done += item.length;
    }
}

static double default_capacitance(const LibertyScope *scope, const LibertyNode *group) {
    const char *name = liberty_has_value(group, "direction", "output")  ? "default_output_pin_cap"
                       : liberty_has_value(group, "direction", "inout") ? "default_inout_pin_cap"
                                                                        : "default_input_pin_cap";
    return liberty_capacitance(scope, scope->library, name, 0);
}

static bool has_capacitance(const LibertyNode *group) {
    const LibertyNode *node = group->children;
    while (node && !is_capacitance(node))
        node = node->next;
    return node;
}

// A pin within a bus that gives no capacitance has that of the bus, which is raised in its turn.
static void edit_group(Editor *editor, const LibertyNode *group, bool is_outermost) {
    double load = load_of(editor, group);
    if (load != 0 && group->children) {
        copy_to(editor, group->children->name.text);
        fprintf(editor->file, "/* fabveil: %+.3f fF */ ", load);
        if (is_outermost && !has_capacitance(group)) {
            fputs("capacitance : ", editor->file);
            put_capacitance(editor, default_capacitance(editor->scope, group) + load);
            fputs("; ", editor->file);
        }
    }
    for (const LibertyNode *node = group->children; node; node = node->next)
        if (liberty_is_pin_group(node))
            edit_group(editor, node, false);
        else if (load != 0 && is_capacitance(node))
            add_to_attribute(editor, node, load);
}

void liberty_put_cell(FILE *file, const LibertyScope *scope, const LibertyNode *cell,
                      const char *name, const AddedLoad *loads) {
    Editor editor = {file, cell->name.text, scope, loads};
    Word list = cell->value, old_name = liberty_next_item(&list);
    copy_to(&editor, old_name.text);
    fputs(name, file);
    editor.done += old_name.length;
    for (const LibertyNode *node = cell->children; node; node = node->next)
        if (liberty_is_pin_group(node))
            edit_group(&editor, node, true);
    copy_to(&editor, cell->end);
}
