#include "split/features/pin_features.h"

#include <string.h>

#include "split/features/library_statistics.h"

const char *const PIN_FEATURE_NAMES[PIN_FEATURE_COUNT] = {PIN_FEATURES(AS_TEXT)};

// Layers are counted down from the split, and all from the last one on are summed.
static void describe_wiring(const Survey *survey, const Fragment *fragment, PinFeatures *features) {
    const Design *design = survey->design;
    int64_t length[4] = {0};
    int32_t vias[3] = {0};
    for (int32_t i = 0; i < fragment->wires.count; i++) {
        const Wire *wire = &design->wires[fragment->wires.first + i];
        length[MIN(design->split - wire->layer, 3)] +=
            manhattan((Point){wire->line.x0, wire->line.y0}, (Point){wire->line.x1, wire->line.y1});
    }
    for (int32_t i = 0; i < fragment->vias.count; i++)
        vias[MIN(MAX(design->split - 1 - design->vias[fragment->vias.first + i].layer, 0), 2)]++;
    features->wire_0 = log_length(survey, length[0]);
    features->wire_1 = log_length(survey, length[1]);
    features->wire_2 = log_length(survey, length[2]);
    features->wire_lower = log_length(survey, length[3]);
    features->vias_0 = log_count(vias[0]);
    features->vias_1 = log_count(vias[1]);
    features->vias_lower = log_count(vias[2]);
}

// Electrical figures are taken against the design's typical ones, so that processes look alike.
static float log_ratio(float value, float typical) {
    float ratio = value / typical;
    return ratio >= 0 && isfinite(ratio) ? logf(1 + ratio) : NAN;
}

static void describe_timing(const Survey *survey, const LibraryUse *use, int32_t fragment,
                            PinFeatures *features) {
    const FragmentTiming *timing = &survey->timing[fragment];
    bool cell_drives = timing->driver != NONE && survey->design->pins[timing->driver].cell != NONE;
    features->lib_load = log_ratio(timing->load, use->capacitance);
    features->lib_max_load = log_ratio(cell_drives ? timing->max_load : 0, use->max_load);
    features->lib_delay = log_ratio(timing->delay, use->delay);
    features->lib_arrival = log_ratio(timing->arrival, use->delay);
}

static PinFeatures describe_fragment(const Survey *survey, const LibraryUse *use, int32_t f) {
    const Design *design = survey->design;
    const Fragment *fragment = &design->fragments[f];
    Rect extent = survey->ends.ends[fragment->virtual_pins.first].extent;
    PinFeatures features = {
        .sink_pins = log_count(fragment_sink_pins(design, f)),
        .source = fragment->kind == FRAGMENT_SOURCE,
        .pinless = fragment->kind == FRAGMENT_PINLESS,
        .virtual_pins = log_count(fragment->virtual_pins.count),
        .extent_across = log_length(survey, (int64_t)extent.x1 - extent.x0),
        .extent_along = log_length(survey, (int64_t)extent.y1 - extent.y0),
        .split_first = design->split == 0,
        .split_second = design->split == 1,
        .turned = survey->ends.turned,
        .row_height = log_length(survey, use->row_height),
    };
    for (int32_t i = 0; i < fragment->pins.count; i++)
        if (design->pins[fragment->pins.first + i].cell == NONE)
            features.has_port = 1;
    describe_wiring(survey, fragment, &features);
    describe_timing(survey, use, f, &features);
    return features;
}

static float crowd_within(const Survey *survey, Point at, int32_t pitches) {
    int32_t reach = (int32_t)MIN((int64_t)pitches * survey->ends.pitch, INT32_MAX / 2);
    return log_count(crowding_count(&survey->crowding, rect_grown(rect_between(at, at), reach)));
}

static void describe_place(const Survey *survey, int32_t v, PinFeatures *features) {
    const End *end = &survey->ends.ends[v];
    const VirtualPin *pin = &survey->design->virtual_pins[v];
    TrackPlace place = survey->crowding.places[v];
    Rect pad = turned_rect(survey->ends.turned, pin->pad), area = survey->crowding.area;
    features->port_above = pin->is_port;
    features->last_across = log_length(survey, abs(end->last_wire.x));
    features->last_along = log_length(survey, abs(end->last_wire.y));
    features->lower_wire = log_length(survey, manhattan(end->lower_wire, (Point){0}));
    features->pin_across = log_length(survey, abs(end->at.x - end->pin_at.x));
    features->pin_along = log_length(survey, abs(end->at.y - end->pin_at.y));
    features->pad_across = log_length(survey, pad.x1 - pad.x0);
    features->pad_along = log_length(survey, pad.y1 - pad.y0);
    features->free_least = log_length(survey, MIN(place.free_below, place.free_above));
    features->free_most = log_length(survey, MAX(place.free_below, place.free_above));
    features->crowd_near = crowd_within(survey, end->at, 8);
    features->crowd_far = crowd_within(survey, end->at, 48);
    features->edge_across = log_length(survey, MIN(end->at.x - area.x0, area.x1 - end->at.x));
    features->edge_along = log_length(survey, MIN(end->at.y - area.y0, area.y1 - end->at.y));
}

static void describe_cell(const Survey *survey, const Pin *pin, PinFeatures *features) {
    const Design *design = survey->design;
    Rect box = design->cells[pin->cell].box;
    int32_t inputs = 0, outputs = 0, cut = 0;
    const CellPins *index = &survey->cell_pins;
    for (int32_t i = index->first[pin->cell]; i < index->first[pin->cell + 1]; i++) {
        const Pin *other = &design->pins[index->pins[i]];
        outputs += other->drives;
        inputs += !other->drives;
        cut += design->fragments[other->fragment].kind != FRAGMENT_WHOLE;
    }
    features->cell_width = log_length(survey, box.x1 - box.x0);
    features->cell_inputs = log_count(inputs);
    features->cell_outputs = log_count(outputs);
    features->cell_cut = log_count(cut);
    features->pin_drives = pin->drives;
    features->pin_width = log_length(survey, pin->box.x1 - pin->box.x0);
    features->pin_height = log_length(survey, pin->box.y1 - pin->box.y0);
    features->pin_offset = log_length(survey, abs(rect_centre(pin->box).x - rect_centre(box).x));
}

static void describe_terminal(const Survey *survey, const LibraryUse *use, const Pin *pin,
                              PinFeatures *features) {
    const Design *design = survey->design;
    int32_t master = design->cells[pin->cell].master;
    const Terminal *terminal = &design->terminals[pin->terminal];
    const TerminalUse *terminal_use = &use->terminals[pin->terminal];
    const MasterUse *master_use = &use->masters[master];
    bool known = !isnan(master_use->drive) || !isnan(terminal->capacitance);
    features->terminal_cut = (float)terminal_use->cut / (float)terminal_use->count;
    features->terminal_fanout = logf(1 + terminal_use->fanout / (float)terminal_use->count);
    features->lib_clock = known ? (float)terminal->is_clock : NAN;
    features->lib_sequential = known ? (float)design->masters[master].sequential : NAN;
    features->lib_input = log_ratio(pin->drives ? 0 : terminal->capacitance, use->capacitance);
    features->lib_drive = log_ratio(master_use->drive, use->max_load);
    features->lib_inverts = master_use->inverts;
    features->lib_ones = master_use->ones;
}

// With no Liberty data at all, even what would be 0 for a port or a bare wire is missing.
static void mark_liberty_missing(float *values) {
    for (int32_t i = 0; i < PIN_FEATURE_COUNT; i++)
        if (is_liberty_feature(PIN_FEATURE_NAMES[i]))
            values[i] = NAN;
}

bool is_liberty_feature(const char *name) {
    return strncmp(name, "lib_", 4) == 0;
}

float *pin_features(const Survey *survey) {
    const Design *design = survey->design;
    LibraryUse use = library_use_new(design);
    float *values = NULL;
    arrsetlen(values, (size_t)survey->ends.count * PIN_FEATURE_COUNT);
#pragma omp parallel for schedule(dynamic, 256)
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        Span ends = design->fragments[f].virtual_pins;
        PinFeatures shared = ends.count ? describe_fragment(survey, &use, f) : (PinFeatures){0};
        for (int32_t v = ends.first; v < ends.first + ends.count; v++) {
            PinFeatures features = shared;
            const End *end = &survey->ends.ends[v];
            describe_place(survey, v, &features);
            if (end->cell != NONE) {
                describe_cell(survey, &design->pins[end->pin], &features);
                describe_terminal(survey, &use, &design->pins[end->pin], &features);
            }
            float *row = memcpy(values + (size_t)v * PIN_FEATURE_COUNT, &features, sizeof features);
            if (isnan(use.capacitance))
                mark_liberty_missing(row);
        }
    }
    library_use_free(&use);
    return values;
}
