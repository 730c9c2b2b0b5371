#include "split/eval/die_map.h"

#include <math.h>

enum { MARGIN = 16, TEXT_SCALE = 3, TEXT_ROW = 26, LEAST_WIDTH = 400, SOLID_LINES = 1000 };
enum { RECOVERED, MISSED, PANELS };

static const Colour PAPER = {255, 255, 255}, INK = {40, 40, 40}, DIE = {244, 244, 244},
                    CELL = {224, 224, 224};
static const Colour LINE_COLOURS[PANELS] = {{213, 94, 0}, {0, 114, 178}};

typedef struct {
    Picture *picture;
    Rect die;
    double scale;   // pixels for each unit
    double opacity; // of a line
    Point corner;   // of the die in the picture
    Colour colour;
    int64_t pins;
} Panel;

// What lies off the die is drawn on its edge.
static Point pixel_of(const Panel *panel, Point at) {
    Rect die = panel->die;
    double x = MIN(MAX(at.x, die.x0), die.x1) - die.x0, y = MIN(MAX(at.y, die.y0), die.y1) - die.y0;
    return (Point){panel->corner.x + (int32_t)(x * panel->scale),
                   panel->corner.y + (int32_t)(y * panel->scale)};
}

static Rect pixels_of(const Panel *panel, Rect rect) {
    return rect_between(pixel_of(panel, (Point){rect.x0, rect.y0}),
                        pixel_of(panel, (Point){rect.x1, rect.y1}));
}

// Cells that drive or listen, without the fill between them.
static void draw_cells(const Panel *panel, const Design *design) {
    picture_fill(panel->picture, rect_grown(pixels_of(panel, panel->die), 1), INK);
    picture_fill(panel->picture, pixels_of(panel, panel->die), DIE);
    foreach (cell, design->cells) {
        Rect box = pixels_of(panel, cell->box);
        if (design->masters[cell->master].terminal_count)
            picture_fill(panel->picture, (Rect){box.x0 + 1, box.y0 + 1, box.x1, box.y1}, CELL);
    }
}

static uint8_t mixed(uint8_t under, uint8_t over, double opacity) {
    return (uint8_t)lround(under + (over - under) * opacity);
}

static void tint(const Panel *panel, int32_t x, int32_t y) {
    const Picture *picture = panel->picture;
    Colour *pixel = &picture->pixels[(size_t)(picture->height - 1 - y) * picture->width + x];
    *pixel = (Colour){mixed(pixel->red, panel->colour.red, panel->opacity),
                      mixed(pixel->green, panel->colour.green, panel->opacity),
                      mixed(pixel->blue, panel->colour.blue, panel->opacity)};
}

// With a dot at the sink's end.
static void draw_connection(const Panel *panel, Point sink, Point source) {
    Point from = pixel_of(panel, sink), to = pixel_of(panel, source);
    int32_t dx = to.x - from.x, dy = to.y - from.y, steps = MAX(MAX(abs(dx), abs(dy)), 1);
    for (int32_t i = 0; i <= steps; i++)
        tint(panel, from.x + dx * i / steps, from.y + dy * i / steps);
    for (int32_t i = 0; i < 9; i++)
        tint(panel, from.x + i % 3 - 1, from.y + i / 3 - 1);
}

// A fragment that has none stands at its first pin.
static Point first_virtual_pin(const Design *design, int32_t index) {
    const Fragment *fragment = &design->fragments[index];
    if (fragment->virtual_pins.count)
        return design->virtual_pins[fragment->virtual_pins.first].at;
    return fragment->pins.count ? rect_centre(design->pins[fragment->pins.first].box) : (Point){0};
}

static void draw_connections(Panel *panels, const Attack *attack) {
    const Design *design = &attack->design;
    int32_t *chosen = choices_drivers(design, attack->choices);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        int32_t source = attack->key.fragments[f].source;
        if (design->fragments[f].kind != FRAGMENT_SINK || source == NONE ||
            !key_selects(&attack->key, f))
            continue;
        Panel *panel = &panels[chosen[f] == source ? RECOVERED : MISSED];
        draw_connection(panel, first_virtual_pin(design, f), first_virtual_pin(design, source));
        panel->pins += fragment_sink_pins(design, f);
    }
    free(chosen);
}

// Many lines are fainter, so that where they crowd still shows.
static double line_opacity(const Attack *attack) {
    int32_t sinks = 0;
    for (int32_t f = 0; f < LENGTH(attack->design.fragments); f++)
        sinks += attack->design.fragments[f].kind == FRAGMENT_SINK && key_selects(&attack->key, f);
    return MAX(0.05, sqrt((double)SOLID_LINES / MAX(sinks, SOLID_LINES)));
}

static void draw_captions(Picture *picture, const Panel *panels, const Design *design) {
    static const char *const NAMES[PANELS] = {"recovered", "missed"};
    Arena arena = {0};
    int32_t top = picture->height - MARGIN - GLYPH_HEIGHT * TEXT_SCALE;
    const char *layer = design->layers[design->split].name;
    picture_text(picture, (Point){MARGIN, top}, TEXT_SCALE,
                 arena_format(&arena, "%s split at %s", design->name, layer), INK);
    for (int i = 0; i < PANELS; i++)
        picture_text(picture, (Point){panels[i].corner.x, top - TEXT_ROW}, TEXT_SCALE,
                     arena_format(&arena, "%ld cut pins %s", (long)panels[i].pins, NAMES[i]),
                     panels[i].colour);
    arena_free(&arena);
}

// The longest bar of 1, 2 or 5 times a power of ten that fits in a quarter of the die's longer
// side.
static void draw_scale(Picture *picture, double pixels_a_micron, int32_t size) {
    double most = size / pixels_a_micron / 4, power = pow(10, floor(log10(most)));
    double microns = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    int32_t end = MARGIN + (int32_t)lround(microns * pixels_a_micron);
    Arena arena = {0};
    picture_fill(picture, (Rect){MARGIN, MARGIN + 5, end, MARGIN + 10}, INK);
    picture_text(picture, (Point){end + MARGIN, MARGIN}, TEXT_SCALE,
                 arena_format(&arena, "%g micron%s", microns, microns == 1 ? "" : "s"), INK);
    arena_free(&arena);
}

Picture die_map(const Attack *attack, int32_t size) {
    const Design *design = &attack->design;
    Rect die = design->die;
    double scale = (double)size / MAX(MAX(die.x1 - die.x0, die.y1 - die.y0), 1);
    int32_t stride = MAX((int32_t)((die.x1 - die.x0) * scale), LEAST_WIDTH) + MARGIN;
    int32_t height = (int32_t)((die.y1 - die.y0) * scale) + 2 * MARGIN + 3 * TEXT_ROW;
    Picture picture = picture_new(PANELS * stride + MARGIN, height, PAPER);
    Panel panels[PANELS];
    for (int i = 0; i < PANELS; i++) {
        Point corner = {MARGIN + i * stride, MARGIN + TEXT_ROW};
        panels[i] = (Panel){.picture = &picture,
                            .die = die,
                            .scale = scale,
                            .opacity = line_opacity(attack),
                            .corner = corner,
                            .colour = LINE_COLOURS[i]};
        draw_cells(&panels[i], design);
    }
    draw_connections(panels, attack);
    draw_captions(&picture, panels, design);
    draw_scale(&picture, scale * design->units, size);
    return picture;
}
