// Which GDSII layer each LEF layer is written on, for each kind of shape.
#ifndef FABVEIL_LAYOUT_STREAMOUT_LAYER_MAP_H
#define FABVEIL_LAYOUT_STREAMOUT_LAYER_MAP_H

#include "eda/lef/lef.h"

// The first five are named as in a stream-out map.
typedef enum {
    PURPOSE_NET,
    PURPOSE_SPNET,
    PURPOSE_VIA,
    PURPOSE_FILL,
    PURPOSE_PIN,
    PURPOSE_PIN_NAME,
    PURPOSES
} Purpose;

typedef struct {
    int32_t number, datatype;
} GdsLayer;

typedef struct {
    const char *source; // for messages
    const Lef *lef;
    GdsLayer *(*targets)[PURPOSES]; // stb_ds arrays, for each of the Lef's layers
    GdsLayer *die;                  // likewise, for the die's outline
} LayerMap;

// An empty map. `source` and `lef` must outlive it.
LayerMap layer_map_new(const char *source, const Lef *lef);
void layer_map_free(LayerMap *map);

// Reads a stream-out map in the format of Innovus and OpenROAD.
LayerMap layer_map_read(const char *path, const Lef *lef);

// Writes all the shapes of a layer on `shapes`, its ports' names on `names`, and its ports on
// `marks` too. The layer DIEAREA is the die's outline. Does nothing if the LEF lacks the layer or
// the map has it already.
void layer_map_add(LayerMap *map, const char *layer, GdsLayer shapes, GdsLayer names,
                   GdsLayer marks);

// An stb_ds array. Fails if it is empty, as a shape would be lost.
const GdsLayer *layer_map_targets(const LayerMap *map, int32_t layer, Purpose purpose);

// The routing or cut layer whose material is drawn on `target`, or NOT_FOUND. The marks of pins
// are not material.
int32_t layer_map_conductor(const LayerMap *map, GdsLayer target);

// The index in an stb_ds array, or NOT_FOUND.
int32_t gds_layers_find(const GdsLayer *layers, GdsLayer layer);
void gds_layers_include(GdsLayer **layers, GdsLayer layer);

// Reads a layer's number or datatype; NOT_FOUND if the word is not one.
int32_t gds_layer_number(Word word);

#endif
