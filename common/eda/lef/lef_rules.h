// The design rules and electrical figures that a LEF gives a layer.
#ifndef FABVEIL_EDA_LEF_LEF_RULES_H
#define FABVEIL_EDA_LEF_LEF_RULES_H

#include "base/memory.h"
#include "eda/lexer.h"

// Lengths are in these units for each micron, which hold every database unit that LEF allows.
enum { LEF_UNITS = 80000 };

enum { ANY_RUN_LENGTH = -1 };

// A cell of a SPACINGTABLE, or a SPACING with a RANGE: metal of such a width keeps `spacing` from
// all metal that runs beside it for more than `run_length`.
typedef struct {
    int32_t wider_than, at_most;
    int32_t run_length; // ANY_RUN_LENGTH holds from corner to corner too
    int32_t spacing;
} LefWideSpacing;

// An end of line narrower than `width` keeps `spacing` ahead of it, and `within` to both sides of
// that. With a `parallel_space` it does so only where metal lies that near beside the end.
typedef struct {
    int32_t spacing, width, within;
    int32_t parallel_space, parallel_within;
    bool needs_two_edges;
} LefLineEnd;

// Of the metal on a gate to the gate's area: the layer's own or that of all up to it, by its top or
// by its sides.
typedef enum {
    ANTENNA_AREA,
    ANTENNA_SIDE_AREA,
    ANTENNA_CUMULATIVE_AREA,
    ANTENNA_CUMULATIVE_SIDE_AREA,
    ANTENNA_RATIOS
} AntennaRatio;

typedef struct {
    double diffusion; // µm²
    double ratio;
} AntennaPoint;

typedef struct {
    double bare;                  // the limit where no diffusion is joined
    AntennaPoint *with_diffusion; // a piecewise linear limit; one point for a constant
} AntennaLimit;

// The least width and spacing are the layer's own fields. A figure that the file does not give is
// 0, and lists are stb_ds arrays.
typedef struct {
    LefWideSpacing *wide_spacings; // only those that ask for more than a milder one does
    LefLineEnd *line_ends;
    int32_t lone_cut_spacing;   // a cut this far from all others is under no rule for adjacent cuts
    int32_t single_cut_width;   // wider metal needs vias of several cuts
    double area, enclosed_area; // the least, in µm²
    AntennaLimit antenna[ANTENNA_RATIOS];
    double gate_plus_diffusion; // times the diffusion, is added to the gate's area in the ratios
    double thickness;           // µm
    double resistance;          // ohms for each square, or for each cut
    double capacitance;         // pF/µm²
    double edge_capacitance;    // pF/µm
    // The rules that are not above, once each, such as "MINSTEP" or "SPACING SAMENET". Whoever
    // draws on the layer cannot know that they are kept.
    const char **unknown;
} LefLayerRules;

// Notes what the layer's statement that comes next says of rules, without taking it.
void lef_rules_note(LefLayerRules *rules, Lexer lexer, Arena *arena);
void lef_rules_free(LefLayerRules *rules);

// Takes a number that is no length. Gives 0, and takes nothing, if something else comes next.
double lef_take_figure(Lexer *lexer);

#endif
