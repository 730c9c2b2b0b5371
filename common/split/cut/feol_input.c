#include "split/cut/feol_input.h"

#include "geom/touching.h"
#include "split/cut/cut.h"
#include "split/design/canonical.h"

// The ends of a fragment's wires and its vias' centres on the split layer each have an owner of
// their own, so one that is left alone in its set is loose. All else has owner 0.
typedef struct {
    OwnedRect *rects;
    Point *ends;
} EndSearch;

static void add_end(EndSearch *search, Point at) {
    arrput(search->ends, at);
    arrput(search->rects, ((OwnedRect){rect_at(at), .owner = LENGTH(search->ends)}));
}

static void add_wire(EndSearch *search, Rect line) {
    add_end(search, (Point){line.x0, line.y0});
    add_end(search, (Point){line.x1, line.y1});
    int32_t dx = line.x0 < line.x1, dy = line.y0 < line.y1;
    Rect inner = {line.x0 + dx, line.y0 + dy, line.x1 - dx, line.y1 - dy};
    if (inner.x0 <= inner.x1 && inner.y0 <= inner.y1)
        arrput(search->rects, (OwnedRect){inner});
}

static void add_pin(EndSearch *search, const Design *design, const Pin *pin) {
    Placement placement;
    Span shapes = pin_shapes(design, pin, &placement);
    int32_t reach = design->layers[design->split].width / 2;
    foreach (patch, design->patches, shapes)
        if (patch->layer == design->split)
            arrput(search->rects,
                   (OwnedRect){rect_grown(rect_placed(patch->rect, placement), reach)});
}

// Returns an stb_ds array.
static Point *loose_ends(const Design *design, const Fragment *fragment) {
    EndSearch search = {0};
    foreach (wire, design->wires, fragment->wires)
        if (wire->layer == design->split)
            add_wire(&search, wire->line);
    foreach (via, design->vias, fragment->vias)
        if (via->layer == design->split - 1)
            add_end(&search, via->at);
    foreach (pin, design->pins, fragment->pins)
        add_pin(&search, design, pin);
    int32_t owners = LENGTH(search.ends) + 1;
    int32_t *parents = sets_new(owners), *sizes = NEW(int32_t, (size_t)owners);
    join_touching(search.rects, LENGTH(search.rects), parents);
    for (int32_t i = 0; i < owners; i++)
        sizes[set_of(parents, i)]++;
    Point *loose = NULL;
    for (int32_t i = 1; i < owners; i++)
        if (sizes[i] == 1)
            arrput(loose, search.ends[i - 1]);
    free(parents);
    free(sizes);
    arrfree(search.rects);
    arrfree(search.ends);
    return loose;
}

static int32_t driver_count(const Design *design, const Fragment *fragment) {
    int32_t drivers = 0;
    foreach (pin, design->pins, fragment->pins)
        drivers += pin->drives || pin->is_inout;
    return drivers;
}

// It has pins, but not both a driver and a sink. A port alone may simply be unused.
static bool lacks_partner(const Design *design, const Fragment *fragment) {
    int32_t drivers = driver_count(design, fragment);
    bool is_lone_port = fragment->pins.count == 1 && !fragment->wires.count &&
                        !fragment->vias.count && design->pins[fragment->pins.first].cell == NONE;
    return fragment->pins.count && !is_lone_port && (!drivers || drivers == fragment->pins.count);
}

static bool has_via_up(const Design *design, const Fragment *fragment) {
    foreach (pin, design->virtual_pins, fragment->virtual_pins)
        if (virtual_pin_is_via(pin))
            return true;
    return false;
}

static bool is_wired_above(const Design *whole, const Fragment *net, int32_t split) {
    foreach (wire, whole->wires, net->wires)
        if (wire->layer > split)
            return true;
    foreach (via, whole->vias, net->vias)
        if (via->layer > split)
            return true;
    return false;
}

static bool has_via_to_nowhere(const Design *design, const AnswerKey *key) {
    int32_t *sizes = NEW(int32_t, arrlenu(key->virtual_pins));
    foreach (pin, key->virtual_pins)
        sizes[pin->piece]++;
    foreach (tie, key->ties) // its other end is a supply, which has no virtual pins
        foreach (pin, key->virtual_pins, design->fragments[tie->fragment].virtual_pins)
            sizes[pin->piece]++;
    bool found = false;
    for (int32_t i = 0; i < LENGTH(design->virtual_pins); i++)
        found |=
            virtual_pin_is_via(&design->virtual_pins[i]) && sizes[key->virtual_pins[i].piece] == 1;
    free(sizes);
    return found;
}

// Other programs overlook a net or two, so some may still go up, but fewer than have been cut.
static bool has_cut_wires(const Design *whole, const Design *design, const AnswerKey *key) {
    int32_t going_up = 0, cut[2] = {0}; // without a driver, and with one
    foreach (fragment, design->fragments)
        going_up += has_via_up(design, fragment);
    foreach (tie, key->ties)
        going_up -= has_via_up(design, &design->fragments[tie->fragment]);
    foreach (net, whole->fragments) {
        if (!lacks_partner(whole, net))
            continue;
        Design feol = *whole;
        feol.split = design->split;
        Point *loose = loose_ends(&feol, net);
        cut[driver_count(whole, net) > 0] += loose || design->split == 0;
        arrfree(loose);
    }
    return MIN(cut[0], cut[1]) > going_up;
}

// Where nets keep their names, a cut leaves most open ones with two loose ends on the split layer.
static bool has_cut_nets(const Design *design, const AnswerKey *key) {
    bool uses_split_layer = false;
    foreach (wire, design->wires)
        uses_split_layer |= wire->layer == design->split;
    int32_t *ends = NEW(int32_t, arrlenu(design->fragments)), cut = 0;
    for (int32_t i = 0; i < LENGTH(design->fragments); i++) {
        if (key->fragments[i].source != NONE || !lacks_partner(design, &design->fragments[i]))
            continue;
        Point *loose = loose_ends(design, &design->fragments[i]);
        cut += loose && ++ends[key->fragments[i].net] == 2;
        arrfree(loose);
    }
    free(ends);
    return uses_split_layer && 2 * cut > key->unscored[NET_OPEN];
}

LayoutState layout_state(const Design *whole, const Design *design, const AnswerKey *key) {
    if (design->split == LENGTH(design->layers) - 1)
        return LAYOUT_COMPLETE;
    bool is_wired = false, is_broken = false;
    foreach (net, whole->fragments) {
        is_wired = is_wired || is_wired_above(whole, net, design->split);
        is_broken = is_broken || (net->pins.count && !driver_count(whole, net));
    }
    bool is_open = key->unscored[NET_OPEN] > 0;
    if (!is_wired && (is_broken || is_open) && has_via_to_nowhere(design, key))
        return is_broken ? LAYOUT_FEOL : LAYOUT_FEOL_NAMED;
    bool is_cut = (is_broken && has_cut_wires(whole, design, key)) ||
                  (is_open && !is_wired && has_cut_nets(design, key));
    return is_cut ? LAYOUT_FEOL_NO_VIAS : LAYOUT_COMPLETE;
}

static Span infer_for(const Design *design, const Fragment *fragment, VirtualPin **pins) {
    int32_t first = LENGTH(*pins), half = (design->layers[design->split].width + 1) / 2;
    Point *loose = loose_ends(design, fragment);
    if (!loose && !fragment->virtual_pins.count && lacks_partner(design, fragment))
        arrput(loose, rect_centre(design->pins[fragment->pins.first].box));
    foreach (at, loose)
        arrput(*pins, ((VirtualPin){*at, rect_grown(rect_at(*at), half)}));
    arrfree(loose);
    return SPAN_SINCE(*pins, first);
}

static void cut_again(Design *design) {
    Design again;
    AnswerKey unused;
    design_cut_again(design, design->split, &again, &unused);
    answer_key_free(&unused);
    design_free(design);
    *design = again;
}

// Such files put a wire and the pin that it touches under different nets, so only geometry counts.
static void forget_nets(Design *design) {
    Patch *patches = NULL;
    foreach (fragment, design->fragments)
        copy_patches(&patches, design->patches, fragment->patches);
    Fragment all = {.pins = SPAN_SINCE(design->pins, 0),
                    .wires = SPAN_SINCE(design->wires, 0),
                    .vias = SPAN_SINCE(design->vias, 0),
                    .patches = copy_patches(&design->patches, patches, SPAN_SINCE(patches, 0))};
    arrfree(patches);
    CLEAR(design->fragments);
    arrput(design->fragments, all);
    cut_again(design);
}

void design_infer_virtual_pins(Design *design) {
    forget_nets(design);
    VirtualPin *pins = NULL;
    foreach (fragment, design->fragments)
        fragment->virtual_pins = infer_for(design, fragment, &pins);
    arrfree(design->virtual_pins);
    design->virtual_pins = pins;
    cut_again(design);
}
