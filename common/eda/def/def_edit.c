// A copy of a DEF file with edits.
#include "eda/def/def_write.h"

typedef struct {
    DefWriter writer;
    const Def *def;
    const Lef *lef;
} Editor;

// Text to be replaced: a component's macro, or else some wiring.
typedef struct {
    size_t begin, end;
    const char *macro;
    const DefWiring *wiring; // NULL to leave nothing
} Splice;

static const LefLayer *layer_at(const Editor *editor, int32_t level) {
    return &editor->lef->layers[editor->lef->routing[level]];
}

static int32_t width_under(const Editor *editor, int32_t rule, int32_t level) {
    int32_t width = rule == NOT_FOUND ? 0 : editor->def->rules[rule].wires[level].width;
    return width ? width : lef_length_in(layer_at(editor, level)->width, editor->def->units);
}

// As def_write_wire() takes it.
static const char *rule_for(const Editor *editor, const DefNet *net, const DefWire *wire) {
    if (wire->width == width_under(editor, net->rule, wire->level))
        return NULL;
    if (wire->width == width_under(editor, NOT_FOUND, wire->level))
        return "";
    for (int32_t rule = 0; rule < LENGTH(editor->def->rules); rule++)
        if (wire->width == width_under(editor, rule, wire->level))
            return editor->def->rules[rule].name;
    const LefLayer *layer = layer_at(editor, wire->level);
    if (layer->wrong_way_widths && layer->horizontal != (wire->from.y == wire->to.y) &&
        wire->width == lef_length_in(*layer->wrong_way_widths, editor->def->units))
        return "";
    fail("no rule gives a wire of net '%s' on %s its width of %g µm; define a non-default rule",
         net->name, layer->name, (double)wire->width / editor->def->units);
}

// The writer would round, and so move metal that has been checked where it is.
static void need_whole_units(const Editor *editor, const DefNet *net, Rect rect) {
    int32_t scale = editor->writer.scale;
    if (rect.x0 % scale || rect.y0 % scale || rect.x1 % scale || rect.y1 % scale)
        fail("the new wiring of net '%s' is finer than the DEF's %d units a micron; raise UNITS",
             net->name, editor->def->file_units);
}

static void write_wiring(Editor *editor, const DefWiring *wiring) {
    DefWriter *writer = &editor->writer;
    const DefNet *net = &editor->def->nets[wiring->net];
    writer->has_path = false;
    foreach (wire, wiring->wires) {
        need_whole_units(editor, net, rect_between(wire->from, wire->to));
        def_write_wire(writer, layer_at(editor, wire->level)->name, rule_for(editor, net, wire),
                       wire);
    }
    foreach (patch, wiring->patches) {
        need_whole_units(editor, net, patch->rect);
        def_write_patch(writer, layer_at(editor, patch->level)->name, patch->rect);
    }
    foreach (via, wiring->vias) {
        const DefViaKind *kind = &editor->def->via_kinds[via->kind];
        need_whole_units(editor, net, rect_at(via->at));
        def_write_via(writer, layer_at(editor, MAX(kind->bottom, 0))->name, via->at, kind->name);
        if (kind->orientation != ORIENT_N)
            fprintf(writer->file, " %s", orientation_name(kind->orientation));
    }
}

// The old clauses go, and the new one comes last in the net's first entry.
static void add_wiring_splices(Splice **splices, const Def *def, const DefWiring *rewired) {
    bool *is_rewired = NEW(bool, arrlenu(def->nets));
    foreach (wiring, rewired) {
        const DefNet *net = &def->nets[wiring->net];
        if (net->is_special || !net->is_regular || is_rewired[wiring->net])
            fail("net '%s' cannot be given new wiring: only nets of NETS alone can, once",
                 net->name);
        is_rewired[wiring->net] = true;
        arrput(*splices, ((Splice){net->entry_end, net->entry_end, .wiring = wiring}));
    }
    foreach (text, def->wiring_texts)
        if (is_rewired[text->net])
            arrput(*splices, ((Splice){.begin = text->begin, .end = text->end}));
    free(is_rewired);
}

static int compare_splices(const void *a, const void *b) {
    return COMPARE(((const Splice *)a)->begin, ((const Splice *)b)->begin);
}

void def_write_edited(FILE *file, const Input *input, const Def *def, const Lef *lef,
                      const DefWiring *rewired) {
    Editor editor = {{.file = file, .scale = def->units / def->file_units}, def, lef};
    Splice *splices = NULL;
    foreach (component, def->components)
        arrput(splices, ((Splice){component->macro_begin, component->macro_end,
                                  .macro = lef->macros[component->macro].name}));
    add_wiring_splices(&splices, def, rewired);
    SORT(splices, compare_splices);
    size_t copied = 0;
    foreach (splice, splices) {
        fwrite(input->bytes + copied, 1, splice->begin - copied, file);
        if (splice->macro)
            fputs(splice->macro, file);
        if (splice->wiring)
            write_wiring(&editor, splice->wiring);
        copied = splice->end;
    }
    fwrite(input->bytes + copied, 1, input->size - copied, file);
    arrfree(splices);
}
