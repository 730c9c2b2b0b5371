// Puts the layers of all LEF files into one stack, whatever the order of the files.
#include "eda/lef/lef_parser.h"

static int32_t place_in(const int32_t *order, int32_t layer) {
    foreach (listed, order)
        if (*listed == layer)
            return (int32_t)(listed - order);
    return NOT_FOUND;
}

// The lowest or the highest layer of TYPE ROUTING; NOT_FOUND if there is none.
static int32_t outer_metal(const Lef *lef, const int32_t *order, bool highest) {
    int32_t found = NOT_FOUND;
    foreach (layer, order)
        if (lef->layers[*layer].type == LEF_ROUTING && (highest || found == NOT_FOUND))
            found = *layer;
    return found;
}

static bool via_has(const LefVia *via, int32_t layer) {
    foreach (shape, via->shapes)
        if (shape->layer == layer)
            return true;
    return false;
}

// Whether a via leads from the top of one list of layers to the bottom of another.
static bool lies_under(const Lef *lef, const int32_t *lower, const int32_t *upper) {
    int32_t top = outer_metal(lef, lower, true), bottom = outer_metal(lef, upper, false);
    foreach (via, lef->vias)
        if (via_has(via, top) && via_has(via, bottom))
            return true;
    return false;
}

static bool shares_layer(const int32_t *stack, const int32_t *order) {
    foreach (layer, order)
        if (place_in(stack, *layer) != NOT_FOUND)
            return true;
    return false;
}

// A new layer goes under the next one of its file that the stack has, or else on top.
static void merge_order(int32_t **stack, const int32_t *order, bool goes_under) {
    int32_t place = goes_under ? 0 : LENGTH(*stack);
    for (int32_t i = LENGTH(order) - 1; i >= 0; i--) {
        int32_t known = place_in(*stack, order[i]);
        if (known == NOT_FOUND)
            arrins(*stack, (size_t)place, order[i]);
        else
            place = known;
    }
}

// The next file to merge is the fullest of those that a layer or a via ties to the stack so far.
static LayerOrder *next_order(const LefParser *parser, const int32_t *stack) {
    const Lef *lef = parser->lef;
    LayerOrder *best = NULL;
    int32_t best_rank = -1;
    foreach (order, parser->orders) {
        if (!order->layers)
            continue;
        bool is_tied = shares_layer(stack, order->layers) ||
                       lies_under(lef, stack, order->layers) ||
                       lies_under(lef, order->layers, stack);
        int32_t rank = is_tied * (LEF_LAYER_LIMIT + 1) + order->widths;
        if (rank > best_rank) {
            best = order;
            best_rank = rank;
        }
    }
    return best;
}

// Lowest first, as an stb_ds array. Uses up the parser's orders.
static int32_t *merge_orders(const LefParser *parser) {
    const Lef *lef = parser->lef;
    int32_t *stack = NULL;
    LayerOrder *fullest = next_order(parser, NULL);
    for (LayerOrder *order = fullest; order; order = next_order(parser, stack)) {
        bool is_over = shares_layer(stack, order->layers) || lies_under(lef, stack, order->layers);
        merge_order(&stack, order->layers,
                    !is_over && (lies_under(lef, order->layers, stack) || order < fullest));
        arrfree(order->layers);
    }
    return stack;
}

static void add_routing_layer(Lef *lef, int32_t index, LayerStatements stated) {
    LefLayer *layer = &lef->layers[index];
    if (LENGTH(lef->routing) == ROUTING_LAYER_LIMIT)
        fail("layer '%s' makes more routing layers than the limit of %d", layer->name,
             ROUTING_LAYER_LIMIT);
    if (!stated.has_direction)
        layer->horizontal = !lef->routing || !lef->layers[arrlast(lef->routing)].horizontal;
    if (stated.is_diagonal)
        arrfree(layer->wrong_way_widths);
    arrput(lef->routing, index);
}

static void number_layers(const LefParser *parser, const int32_t *stack) {
    Lef *lef = parser->lef;
    foreach (index, stack) {
        LefLayer *layer = &lef->layers[*index];
        LayerStatements stated = parser->drafts[*index];
        layer->landing = layer->type == LEF_OTHER ? 0 : LENGTH(lef->routing); // wells lie lowest
        if (stated.is_set_aside)
            layer->type = LEF_OTHER;
        if (layer->type == LEF_ROUTING)
            add_routing_layer(lef, *index, stated);
        if (layer->type != LEF_OTHER)
            layer->level = LENGTH(lef->routing) - 1;
        layer->pitch = layer->horizontal ? stated.pitch.y : stated.pitch.x;
    }
    foreach (layer, lef->layers)
        layer->landing = MAX(MIN(layer->landing, LENGTH(lef->routing) - 1), 0);
}

// What the vias tell of a cut layer.
typedef struct {
    bool joins_metals, reaches_aside;
} CutUse;

// A cut between two routing layers takes its level from them, wherever its file lists it.
static void note_cut_uses(const LefParser *parser, const LefVia *via, CutUse *uses) {
    int32_t bottom = ROUTING_LAYER_LIMIT, top = NOT_FOUND;
    bool reaches_aside = false;
    foreach (shape, via->shapes) {
        const LefLayer *layer = &parser->lef->layers[shape->layer];
        reaches_aside |= parser->drafts[shape->layer].is_set_aside;
        if (layer->type == LEF_ROUTING) {
            bottom = MIN(bottom, layer->level);
            top = MAX(top, layer->level);
        }
    }
    foreach (shape, via->shapes) {
        LefLayer *layer = &parser->lef->layers[shape->layer];
        uses[shape->layer].joins_metals |= top > bottom;
        uses[shape->layer].reaches_aside |= reaches_aside;
        if (layer->type == LEF_CUT && top == bottom + 1)
            layer->level = bottom;
    }
}

// A cut goes with a layer that is set aside if its vias reach only there. With no via to tell, it
// does if that layer follows it and the gap has no need of it: another cut follows, or no metal.
static void set_cuts_aside(const LefParser *parser, const int32_t *stack) {
    Lef *lef = parser->lef;
    CutUse *uses = NEW(CutUse, arrlenu(lef->layers));
    foreach (via, lef->vias)
        note_cut_uses(parser, via, uses);
    bool gap_is_served = true, is_under_aside = false;
    for (int32_t i = LENGTH(stack) - 1; i >= 0; i--) {
        LefLayer *layer = &lef->layers[stack[i]];
        CutUse use = uses[stack[i]];
        if (layer->type == LEF_CUT && !use.joins_metals &&
            (use.reaches_aside || (is_under_aside && gap_is_served))) {
            layer->type = LEF_OTHER;
            layer->level = NOT_FOUND;
        }
        if (layer->type != LEF_OTHER)
            gap_is_served = layer->type == LEF_CUT;
        is_under_aside = parser->drafts[stack[i]].is_set_aside;
    }
    free(uses);
}

void lef_stack_layers(LefParser *parser) {
    int32_t *stack = merge_orders(parser);
    number_layers(parser, stack);
    set_cuts_aside(parser, stack);
    arrfree(stack);
}
