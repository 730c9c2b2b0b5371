#include "split/features/pin_features.h"

#include <string.h>

#include "split/features/library_statistics.h"

const char *const PIN_FEATURE_NAMES[] = {PIN_FEATURES(AS_TEXT) NULL};

// Layers are counted down from the split, and all from the last one on are summed.
static void describe_wiring(const FeatureContext *context, const Fragment *fragment,
                            PinFeatures *features) {
    const Design *design = context->design;
    int64_t length[4] = {0};
    int32_t vias[3] = {0};
    for (int32_t i = 0; i < fragment->wires.count; i++) {
        const Wire *wire = &design->wires[fragment->wires.first + i];
        length[MIN(design->split - wire->layer, 3)] += points_distance(
            (Point){wire->line.x0, wire->line.y0}, (Point){wire->line.x1, wire->line.y1});
    }
    for (int32_t i = 0; i < fragment->vias.count; i++)
        vias[MIN(MAX(design->split - 1 - design->vias[fragment->vias.first + i].layer, 0), 2)]++;
    features->wire_0 = log_length(context, length[0]);
    features->wire_1 = log_length(context, length[1]);
    features->wire_2 = log_length(context, length[2]);
    features->wire_lower = log_length(context, length[3]);
    features->vias_0 = log_count(vias[0]);
    features->vias_1 = log_count(vias[1]);
    features->vias_lower = log_count(vias[2]);
}

// Electrical figures are taken against the design's typical ones, so that processes look alike.
static float log_ratio(float value, float typical) {
    float ratio = value / typical;
    return ratio >= 0 && isfinite(ratio) ? logf(1 + ratio) : NAN;
}

static void describe_timing(const FeatureContext *context, const LibraryStatistics *stats,
                            int32_t fragment, PinFeatures *features) {
    const FragmentTiming *timing = &context->timing[fragment];
    bool cell_drives = timing->driver != NONE && context->design->pins[timing->driver].cell != NONE;
    features->lib_load = log_ratio(timing->load, stats->capacitance);
    features->lib_max_load = log_ratio(cell_drives ? timing->max_load : 0, stats->max_load);
    features->lib_delay = log_ratio(timing->delay, stats->delay);
    features->lib_arrival = log_ratio(timing->arrival, stats->delay);
}

static PinFeatures describe_fragment(const FeatureContext *context, const LibraryStatistics *stats,
                                     int32_t f) {
    const Design *design = context->design;
    const Fragment *fragment = &design->fragments[f];
    Rect extent = context->vpins.items[fragment->virtual_pins.first].extent;
    PinFeatures features = {
        .sink_pins = log_count(fragment_sink_pins(design, f)),
        .source = fragment->kind == FRAGMENT_SOURCE,
        .pinless = fragment->kind == FRAGMENT_PINLESS,
        .virtual_pins = log_count(fragment->virtual_pins.count),
        .extent_across = log_length(context, (int64_t)extent.x1 - extent.x0),
        .extent_along = log_length(context, (int64_t)extent.y1 - extent.y0),
        .split_first = design->split == 0,
        .split_second = design->split == 1,
        .turned = context->vpins.turned,
        .row_height = log_length(context, stats->row_height),
    };
    for (int32_t i = 0; i < fragment->pins.count; i++)
        if (design->pins[fragment->pins.first + i].cell == NONE)
            features.has_port = 1;
    describe_wiring(context, fragment, &features);
    describe_timing(context, stats, f, &features);
    return features;
}

static float congestion_within(const FeatureContext *context, Point at, int32_t pitches) {
    int32_t reach = (int32_t)MIN((int64_t)pitches * context->vpins.pitch, INT32_MAX / 2);
    Rect area = rect_grown(rect_between(at, at), reach);
    const Congestion *congestion = &context->congestion;
    return log_count(congestion_count(
        congestion, rect_between(congestion_bin(congestion, (Point){area.x0, area.y0}),
                                 congestion_bin(congestion, (Point){area.x1, area.y1}))));
}

static void describe_place(const FeatureContext *context, int32_t v, PinFeatures *features) {
    const VirtualPinGeometry *vpin = &context->vpins.items[v];
    const VirtualPin *pin = &context->design->virtual_pins[v];
    TrackPlace place = context->congestion.places[v];
    Rect pad = turned_rect(context->vpins.turned, pin->pad), area = context->congestion.area;
    features->port_above = pin->is_port;
    features->last_across = log_length(context, abs(vpin->last_wire.x));
    features->last_along = log_length(context, abs(vpin->last_wire.y));
    features->lower_wire = log_length(context, points_distance(vpin->lower_wire, (Point){0}));
    features->pin_across = log_length(context, abs(vpin->at.x - vpin->pin_at.x));
    features->pin_along = log_length(context, abs(vpin->at.y - vpin->pin_at.y));
    features->pad_across = log_length(context, pad.x1 - pad.x0);
    features->pad_along = log_length(context, pad.y1 - pad.y0);
    features->free_least = log_length(context, MIN(place.free_below, place.free_above));
    features->free_most = log_length(context, MAX(place.free_below, place.free_above));
    features->crowd_near = congestion_within(context, vpin->at, 8);
    features->crowd_far = congestion_within(context, vpin->at, 48);
    features->edge_across = log_length(context, MIN(vpin->at.x - area.x0, area.x1 - vpin->at.x));
    features->edge_along = log_length(context, MIN(vpin->at.y - area.y0, area.y1 - vpin->at.y));
}

static void describe_cell(const FeatureContext *context, const Pin *pin, PinFeatures *features) {
    const Design *design = context->design;
    Rect box = design->cells[pin->cell].box;
    int32_t inputs = 0, outputs = 0, cut = 0;
    const CellPins *index = &context->cell_pins;
    for (int32_t i = index->first[pin->cell]; i < index->first[pin->cell + 1]; i++) {
        const Pin *other = &design->pins[index->pins[i]];
        outputs += other->drives;
        inputs += !other->drives;
        cut += design->fragments[other->fragment].kind != FRAGMENT_WHOLE;
    }
    features->cell_width = log_length(context, box.x1 - box.x0);
    features->cell_inputs = log_count(inputs);
    features->cell_outputs = log_count(outputs);
    features->cell_cut = log_count(cut);
    features->pin_drives = pin->drives;
    features->pin_width = log_length(context, pin->box.x1 - pin->box.x0);
    features->pin_height = log_length(context, pin->box.y1 - pin->box.y0);
    features->pin_offset = log_length(context, abs(rect_centre(pin->box).x - rect_centre(box).x));
}

static void describe_terminal(const FeatureContext *context, const LibraryStatistics *stats,
                              const Pin *pin, PinFeatures *features) {
    const Design *design = context->design;
    int32_t master = design->cells[pin->cell].master;
    const Terminal *terminal = &design->terminals[pin->terminal];
    const TerminalStatistics *terminal_stats = &stats->terminals[pin->terminal];
    const MasterStatistics *master_stats = &stats->masters[master];
    bool known = !isnan(master_stats->drive) || !isnan(terminal->capacitance);
    features->terminal_cut = (float)terminal_stats->cut / (float)terminal_stats->count;
    features->terminal_fanout = logf(1 + terminal_stats->fanout / (float)terminal_stats->count);
    features->lib_clock = known ? (float)terminal->is_clock : NAN;
    features->lib_sequential = known ? (float)design->masters[master].sequential : NAN;
    features->lib_input = log_ratio(pin->drives ? 0 : terminal->capacitance, stats->capacitance);
    features->lib_drive = log_ratio(master_stats->drive, stats->max_load);
    features->lib_inverts = master_stats->inverts;
    features->lib_ones = master_stats->ones;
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

float *pin_features(const FeatureContext *context) {
    const Design *design = context->design;
    LibraryStatistics stats = library_statistics_new(design);
    float *values = NULL;
    arrsetlen(values, (size_t)context->vpins.count * PIN_FEATURE_COUNT);
#pragma omp parallel for schedule(dynamic, 256)
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        Span vpins = design->fragments[f].virtual_pins;
        PinFeatures shared = vpins.count ? describe_fragment(context, &stats, f) : (PinFeatures){0};
        for (int32_t v = vpins.first; v < vpins.first + vpins.count; v++) {
            PinFeatures features = shared;
            const VirtualPinGeometry *vpin = &context->vpins.items[v];
            describe_place(context, v, &features);
            if (vpin->cell != NONE) {
                describe_cell(context, &design->pins[vpin->pin], &features);
                describe_terminal(context, &stats, &design->pins[vpin->pin], &features);
            }
            float *row = memcpy(values + (size_t)v * PIN_FEATURE_COUNT, &features, sizeof features);
            if (isnan(stats.capacitance))
                mark_liberty_missing(row);
        }
    }
    library_statistics_free(&stats);
    return values;
}
