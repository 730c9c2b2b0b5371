#include "layout/antenna.h"

#include <math.h>

#include "geom/cover.h"
#include "geom/edges.h"
#include "geom/touching.h"
#include "layout/net_metal.h"

// What is joined at one stage, in µm².
typedef struct {
    double gate, diffusion;
    double top, sides; // of the stage's own metal
    Rect *rects;
} Island;

typedef struct {
    int32_t shape; // the first of its pin
    const LefPin *pin;
    double sums[2][2]; // of the ratios so far: for metal and for cuts, by top and by sides
} AntennaPin;

static bool has_limits(const LefLayer *layer) {
    for (AntennaRatio ratio = 0; ratio < ANTENNA_RATIOS; ratio++)
        if (layer->rules.antenna[ratio].bare || layer->rules.antenna[ratio].with_diffusion)
            return layer->level >= 0;
    return false;
}

// 0 if there is none. The limit for diffusion holds without any too, unless there is a bare one.
static double limit_for(const AntennaLimit *limit, double diffusion) {
    const AntennaPoint *points = limit->with_diffusion;
    if (!points || (diffusion == 0 && limit->bare))
        return diffusion == 0 ? limit->bare : 0;
    for (const AntennaPoint *point = points; point < points + LENGTH(points); point++)
        if (diffusion < point->diffusion)
            return point == points ? point->ratio
                                   : point[-1].ratio + (point->ratio - point[-1].ratio) *
                                                           (diffusion - point[-1].diffusion) /
                                                           (point->diffusion - point[-1].diffusion);
    return arrlast(points).ratio;
}

static AntennaPin *pins_of(const NetMetal *metal) {
    const LayoutDb *db = metal->db;
    AntennaPin *pins = NULL;
    foreach (shape, metal->shapes) {
        if (shape->kind != SHAPE_PIN ||
            (shape > metal->shapes && shapes_are_one_part(shape, shape - 1)))
            continue;
        const LefMacro *macro = &db->lef->macros[db->def->components[shape->owner].macro];
        arrput(pins, ((AntennaPin){(int32_t)(shape - metal->shapes), &macro->pins[shape->pin]}));
    }
    return pins;
}

static void measure(Island *island, const LefLayer *layer, double units) {
    island->top = cover_area(island->rects) / units / units;
    island->sides = cover_perimeter(island->rects) / units * layer->rules.thickness;
}

// One for each shape, of which those that stand for a set are filled in.
static Island *islands_of(NetMetal *metal, const AntennaPin *pins, const LefLayer *layer) {
    Island *islands = NEW(Island, arrlenu(metal->shapes));
    foreach (pin, pins) {
        islands[set_of(metal->sets, pin->shape)].gate += pin->pin->gate_area;
        islands[set_of(metal->sets, pin->shape)].diffusion += pin->pin->diffusion_area;
    }
    for (int32_t i = 0; i < LENGTH(metal->shapes); i++)
        if (&metal->db->lef->layers[metal->shapes[i].layer] == layer)
            arrput(islands[set_of(metal->sets, i)].rects, metal->shapes[i].rect);
    for (Island *island = islands; island < islands + LENGTH(metal->shapes); island++) {
        if (island->rects && island->gate)
            measure(island, layer, metal->db->def->units);
        arrfree(island->rects);
    }
    return islands;
}

static void add_loads(double **loads, AntennaPin *pin, const Island *island,
                      const LefLayer *layer) {
    double gate = island->gate + layer->rules.gate_plus_diffusion * island->diffusion;
    double *sums = pin->sums[layer->type == LEF_CUT];
    sums[0] += island->top / gate;
    sums[1] += island->sides / gate;
    const double ratios[ANTENNA_RATIOS] = {island->top / gate, island->sides / gate, sums[0],
                                           sums[1]};
    for (AntennaRatio ratio = 0; ratio < ANTENNA_RATIOS; ratio++) {
        double limit = limit_for(&layer->rules.antenna[ratio], island->diffusion);
        arrput(*loads, limit ? ratios[ratio] / limit : 0);
    }
}

// A new stb_ds array, with the share of each limit for each gate on each layer.
static double *loads_of(const LayoutDb *db, const DefWiring *wiring) {
    int32_t last = NOT_FOUND;
    foreach (layer, db->lef->layers)
        last = has_limits(layer) ? MAX(last, stage_of_layer(layer)) : last;
    if (last == NOT_FOUND)
        return NULL;
    NetMetal metal = net_metal_new(db, wiring);
    AntennaPin *pins = pins_of(&metal);
    double *loads = NULL;
    for (int32_t stage = 0; stage <= last; stage++) {
        net_metal_grow(&metal);
        foreach (layer, db->lef->layers) {
            if (layer->level < 0 || stage_of_layer(layer) != stage)
                continue;
            Island *islands = islands_of(&metal, pins, layer);
            foreach (pin, pins)
                if (pin->pin->gate_area)
                    add_loads(&loads, pin, &islands[set_of(metal.sets, pin->shape)], layer);
            free(islands);
        }
    }
    arrfree(pins);
    net_metal_free(&metal);
    return loads;
}

double antenna_load(const LayoutDb *db, const DefWiring *wiring) {
    double *loads = loads_of(db, wiring), most = 0;
    foreach (load, loads)
        most = fmax(most, *load);
    arrfree(loads);
    return most;
}

bool antenna_is_worse(const LayoutDb *db, const DefWiring *older, const DefWiring *newer) {
    static const double ROUNDING = 1 + 1e-9;
    double *after = loads_of(db, newer), *before = NULL;
    bool is_worse = false;
    for (int32_t i = 0; i < LENGTH(after); i++)
        if (after[i] > ROUNDING) {
            before = before ? before : loads_of(db, older);
            is_worse |= after[i] > before[i] * ROUNDING;
        }
    arrfree(before);
    arrfree(after);
    return is_worse;
}
