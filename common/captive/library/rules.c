#include "captive/library/rules.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "data/rule_presets.h"
#include "eda/word_lines.h"
#include "geom/rect.h"

enum { LENGTH_LIMIT_NM = 20000, GDS_NUMBER_LIMIT = 65535, LAYER_LIMIT = 1000 };

static const char *const ROLE_NAMES[ROLES] = {"metal", "contact", "active", "poly",
                                              "via",   "outline", "label"};

typedef struct {
    const char *keyword;
    size_t offset;
    Role needed_by; // ROLES if edits can do without it
    bool may_be_zero;
} LengthRule;

static const LengthRule LENGTHS[] = {
    {"pixel", offsetof(Rules, pixel), ROLES},
    {"grid", offsetof(Rules, grid), ROLE_METAL},
    {"edit-grid", offsetof(Rules, edit_grid), ROLES},
    {"metal-width", offsetof(Rules, metal_width), ROLE_METAL},
    {"metal-space", offsetof(Rules, metal_space), ROLE_METAL},
    {"metal-margin", offsetof(Rules, metal_margin), ROLE_METAL, true},
    {"wide-width", offsetof(Rules, wide_width), ROLES},
    {"wide-length", offsetof(Rules, wide_length), ROLES, true},
    {"wide-space", offsetof(Rules, wide_space), ROLES},
    {"landing-length", offsetof(Rules, landing_length), ROLES},
    {"landing-width", offsetof(Rules, landing_width), ROLES},
    {"x-pitch", offsetof(Rules, x_tracks.pitch), ROLES},
    {"x-offset", offsetof(Rules, x_tracks.offset), ROLES, true},
    {"y-pitch", offsetof(Rules, y_tracks.pitch), ROLES},
    {"y-offset", offsetof(Rules, y_tracks.offset), ROLES, true},
    {"contact-size", offsetof(Rules, contact_size), ROLE_CONTACT},
    {"contact-space", offsetof(Rules, contact_space), ROLE_CONTACT},
    {"contact-margin", offsetof(Rules, contact_margin), ROLE_CONTACT, true},
    {"contact-to-poly", offsetof(Rules, contact_to_poly), ROLE_CONTACT, true},
    {"contact-inside", offsetof(Rules, contact_inside), ROLE_CONTACT, true},
    {"contact-overhang", offsetof(Rules, contact_overhang), ROLE_CONTACT, true},
};

static int32_t length_in(const Rules *rules, const LengthRule *rule) {
    return *(const int32_t *)((const char *)rules + rule->offset);
}

static const char *only_value(const WordLines *line) {
    if (LENGTH(line->words) != 2)
        fail_at(line->source, line->number, "'%s' takes one value and has %d; see fabveil-rules(5)",
                line->words[0], LENGTH(line->words) - 1);
    return line->words[1];
}

static double number_in(const WordLines *line, const char *word, double least, const char *unit) {
    char *end = NULL;
    double value = strtod(word, &end);
    if (*end || !(value >= least && value <= LENGTH_LIMIT_NM))
        fail_at(line->source, line->number, "'%s' is '%s'; give %s from %g to %d, without the unit",
                line->words[0], word, unit, least, LENGTH_LIMIT_NM);
    return value;
}

static int32_t picometres_in(const WordLines *line, const char *word, double least_nm) {
    return (int32_t)lround(number_in(line, word, least_nm, "nanometres") * PM_PER_NM);
}

static void refuse_repeat(const WordLines *line, bool repeated) {
    if (repeated)
        fail_at(line->source, line->number, "'%s %s' repeats an earlier line; remove one",
                line->words[0], line->words[1]);
}

static bool read_length(Rules *rules, const WordLines *line) {
    for (const LengthRule *rule = LENGTHS; rule < LENGTHS + COUNT_OF(LENGTHS); rule++)
        if (strcmp(line->words[0], rule->keyword) == 0) {
            // Catches micrometres, which would make every rule a thousand times too lax.
            double least = strstr(rule->keyword, "grid") ? 0.05 : 1;
            bool is_zero = rule->may_be_zero && strtod(only_value(line), NULL) == 0;
            int32_t length = picometres_in(line, only_value(line), is_zero ? 0 : least);
            refuse_repeat(line, length_in(rules, rule) != NO_RULE);
            *(int32_t *)((char *)rules + rule->offset) = length;
            return true;
        }
    return false;
}

int32_t layers_find(const MaskLayer *layers, const char *name) {
    for (int32_t i = 0; i < LENGTH(layers); i++)
        if (strcmp(layers[i].name, name) == 0)
            return i;
    return NO_LAYER;
}

// Texts may lie on any layer, but a shape can play only one part.
static void refuse_second_role(const Rules *rules, const WordLines *line, int32_t layer) {
    for (Role role = 0; role < ROLE_LABEL; role++)
        if (rules->layer_of[role] == layer)
            fail_at(line->source, line->number,
                    "layer '%s' is the %s already; give '%s' a layer of its own", line->words[1],
                    ROLE_NAMES[role], line->words[0]);
}

static int32_t layer_named(const Rules *rules, const WordLines *line, const char *name) {
    int32_t layer = layers_find(rules->layers, name);
    if (layer == NO_LAYER)
        fail_at(line->source, line->number,
                "layer '%s' is unknown; declare it above, as in 'layer %s 11/0'", name, name);
    return layer;
}

static bool read_role(Rules *rules, const WordLines *line) {
    for (Role role = 0; role < ROLES; role++)
        if (strcmp(line->words[0], ROLE_NAMES[role]) == 0) {
            int32_t layer = layer_named(rules, line, only_value(line));
            refuse_repeat(line, rules->layer_of[role] != NO_LAYER);
            if (role != ROLE_LABEL)
                refuse_second_role(rules, line, layer);
            rules->layer_of[role] = layer;
            return true;
        }
    return false;
}

// The layer that the line names, with these numbers.
static MaskLayer layer_in(const WordLines *line, const char *numbers) {
    char *end = NULL;
    unsigned long number = strtoul(numbers, &end, 10);
    unsigned long datatype = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (end == numbers || *end || number > GDS_NUMBER_LIMIT || datatype > GDS_NUMBER_LIMIT ||
        strpbrk(line->words[1], ",+"))
        fail_at(line->source, line->number,
                "a layer takes a name and its GDSII numbers, as in '%s metal1 11/0'",
                line->words[0]);
    return (MaskLayer){line->words[1], (int32_t)number, (int32_t)datatype};
}

static void read_stream_out(Rules *rules, const WordLines *line) {
    int32_t count = LENGTH(line->words);
    MaskLayer shapes = layer_in(line, count == 3 || count == 4 ? line->words[2] : "");
    if (LENGTH(rules->stream_out) == LAYER_LIMIT)
        fail_at(line->source, line->number, "over %d layers; name only those used", LAYER_LIMIT);
    for (int32_t i = 0; i < LENGTH(rules->stream_out); i++)
        refuse_repeat(line, strcmp(rules->stream_out[i].shapes.name, shapes.name) == 0);
    arrput(rules->stream_out, ((StreamOutLayer){shapes, layer_in(line, arrlast(line->words))}));
}

static void read_layer(Rules *rules, const WordLines *line) {
    MaskLayer layer = layer_in(line, LENGTH(line->words) == 3 ? line->words[2] : "");
    if (LENGTH(rules->layers) == LAYER_LIMIT)
        fail_at(line->source, line->number, "over %d layers; name only those used", LAYER_LIMIT);
    refuse_repeat(line, layers_find(rules->layers, layer.name) != NO_LAYER);
    for (int32_t i = 0; i < LENGTH(rules->layers); i++)
        refuse_repeat(line, rules->layers[i].number == layer.number &&
                                rules->layers[i].datatype == layer.datatype);
    arrput(rules->layers, layer);
}

static void read_class(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) < 3)
        fail_at(line->source, line->number,
                "a class takes a name and patterns, as in 'class INV INV_X*'");
    for (int32_t i = 2; i < LENGTH(line->words); i++)
        arrput(rules->patterns, ((ClassPattern){line->words[1], line->words[i]}));
}

static void read_wider(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) != 4)
        fail_at(line->source, line->number,
                "'wider' takes a width, a length and a space, as in 'wider 270 900 270'");
    arrput(rules->wide, ((WideRule){picometres_in(line, line->words[1], 1),
                                    picometres_in(line, line->words[2], 0),
                                    picometres_in(line, line->words[3], 1)}));
}

static void read_real(const WordLines *line, double *rule, double scale, const char *unit) {
    double value = number_in(line, only_value(line), 0, unit) * scale;
    refuse_repeat(line, *rule != 0);
    *rule = scale > 1 ? round(value) : value;
}

static void read_coupling(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) != 5)
        fail_at(line->source, line->number,
                "'coupling' takes a layer and three capacitances, as in 'coupling poly 94 52 25'");
    int32_t layer = layer_named(rules, line, line->words[1]);
    for (int32_t i = 0; i < LENGTH(rules->couplings); i++)
        refuse_repeat(line, rules->couplings[i].layer == layer);
    if (layer == rules->layer_of[ROLE_METAL])
        fail_at(line->source, line->number, "'coupling' names the metal itself; use 'sidewall'");
    arrput(rules->couplings, ((Coupling){layer, number_in(line, line->words[2], 1, "aF/µm²"),
                                         number_in(line, line->words[3], 0, "aF/µm"),
                                         number_in(line, line->words[4], 0, "aF/µm")}));
}

static void read_sidewall(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) != 3)
        fail_at(line->source, line->number,
                "'sidewall' takes a capacitance and a length, as in 'sidewall 25.5 140'");
    refuse_repeat(line, rules->sidewall.factor != 0);
    rules->sidewall = (Sidewall){number_in(line, line->words[1], 0, "aF"),
                                 (double)picometres_in(line, line->words[2], 0) / PM_PER_UM};
}

static void read_line(Rules *rules, const WordLines *line) {
    const char *keyword = line->words[0];
    if (rules->is_closed)
        fail_at(line->source, line->number, "'%.40s' follows 'end'; move it above", keyword);
    if (strcmp(keyword, "end") == 0)
        rules->is_closed = true;
    else if (strcmp(keyword, "name") == 0)
        rules->name = only_value(line);
    else if (strcmp(keyword, "layer") == 0)
        read_layer(rules, line);
    else if (strcmp(keyword, "stream-out") == 0)
        read_stream_out(rules, line);
    else if (strcmp(keyword, "class") == 0)
        read_class(rules, line);
    else if (strcmp(keyword, "wider") == 0)
        read_wider(rules, line);
    else if (strcmp(keyword, "metal-area") == 0)
        read_real(line, &rules->metal_area, 1e12, "square micrometres");
    else if (strcmp(keyword, "area-capacitance") == 0)
        read_real(line, &rules->area_capacitance, 1, "aF/µm²");
    else if (strcmp(keyword, "edge-capacitance") == 0)
        read_real(line, &rules->edge_capacitance, 1, "aF/µm");
    else if (strcmp(keyword, "coupling") == 0)
        read_coupling(rules, line);
    else if (strcmp(keyword, "sidewall") == 0)
        read_sidewall(rules, line);
    else if (!read_length(rules, line) && !read_role(rules, line))
        fail_at(line->source, line->number, "'%.40s' is not a keyword; see fabveil-rules(5)",
                keyword);
}

static void check_groups(const Rules *rules, const char *source) {
    if ((rules->wide_space == NO_RULE) != (rules->wide_width == NO_RULE) ||
        (rules->wide_space == NO_RULE) != (rules->wide_length == NO_RULE))
        fail("%s: give all of wide-width, wide-length and wide-space, or none", source);
    if ((rules->landing_length == NO_RULE) != (rules->landing_width == NO_RULE))
        fail("%s: give both landing-length and landing-width, or neither", source);
    if ((rules->x_tracks.pitch == NO_RULE) != (rules->x_tracks.offset == NO_RULE) ||
        (rules->y_tracks.pitch == NO_RULE) != (rules->y_tracks.offset == NO_RULE))
        fail("%s: give the tracks of an axis both a pitch and an offset, or neither", source);
    if (rules->edit_grid % rules->grid)
        fail("%s: edit-grid is no multiple of grid; change it or leave it out", source);
}

static void order_wide_rules(Rules *rules, const char *source) {
    if (rules->wide_width == NO_RULE && rules->wide)
        fail("%s: 'wider' needs wide-width, wide-length and wide-space; add them", source);
    if (rules->wide_width != NO_RULE)
        arrins(rules->wide, 0,
               ((WideRule){rules->wide_width, rules->wide_length, rules->wide_space}));
    for (int32_t i = 1; i < LENGTH(rules->wide); i++)
        if (rules->wide[i].width <= rules->wide[i - 1].width)
            fail("%s: each 'wider' must be wider than the rule before it; put them in order",
                 source);
}

// With less than half the space, new shapes in two abutting cells could come too close.
static int32_t abutting_margin(int32_t margin, int32_t space) {
    return margin == NO_RULE ? NO_RULE : MAX(margin, (space + 1) / 2);
}

// Comments may be in any encoding, which a stream's texts may not.
static const char *without_comments(const char *text, Arena *arena) {
    char *kept = arena_text(arena, text, strlen(text)), *end = kept;
    for (; *text; text += *text == '#' ? strcspn(text, "\n") : 1)
        if (*text != '#')
            *end++ = *text;
    *end = '\0';
    return kept;
}

Rules rules_parse(const char *source, const char *text, Arena *arena) {
    Rules rules = {.name = "unnamed", .text = without_comments(text, arena)};
    for (Role role = 0; role < ROLES; role++)
        rules.layer_of[role] = NO_LAYER;
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++)
        *(int32_t *)((char *)&rules + LENGTHS[i].offset) = NO_RULE;
    for (WordLines lines = {source, text, BLANKS, arena}; word_lines_next(&lines);)
        read_line(&rules, &lines);
    if (rules.edit_grid == NO_RULE)
        rules.edit_grid = rules.grid;
    check_groups(&rules, source);
    order_wide_rules(&rules, source);
    rules.metal_margin = abutting_margin(rules.metal_margin, rules.metal_space);
    rules.contact_margin = abutting_margin(rules.contact_margin, rules.contact_space);
    return rules;
}

Rules rules_load(const char *name_or_path, Arena *arena) {
    const char *text = rule_preset(name_or_path);
    if (!text && !strpbrk(name_or_path, "/.-") && access(name_or_path, F_OK) != 0)
        fail("'%s' is neither a rule file nor built in; give a file or one of " RULE_PRESET_NAMES,
             name_or_path);
    Rules rules = rules_parse(name_or_path,
                              text ? text : word_lines_load(name_or_path, ".rules", arena), arena);
    if (!rules.is_closed) // what is left of a cut file would be fewer rules, or laxer ones
        fail("%s: the last line is not 'end', so the file may be cut short; if it is whole, add "
             "that line",
             name_or_path);
    return rules;
}

void rules_free(Rules *rules) {
    arrfree(rules->layers);
    arrfree(rules->stream_out);
    arrfree(rules->patterns);
    arrfree(rules->wide);
    arrfree(rules->couplings);
}

int32_t rules_wire_width(const Rules *rules) {
    int32_t width = MAX(rules->metal_width, MAX(rules->landing_width, rules->contact_size));
    return (width + rules->edit_grid - 1) / rules->edit_grid * rules->edit_grid;
}

const char *rules_lack(const Rules *rules, Role role) {
    Role last_needed = role == ROLE_CONTACT ? ROLE_POLY : ROLE_METAL;
    for (Role needed = ROLE_METAL; needed <= last_needed; needed++)
        if (rules->layer_of[needed] == NO_LAYER)
            return ROLE_NAMES[needed];
    for (const LengthRule *rule = LENGTHS; rule < LENGTHS + COUNT_OF(LENGTHS); rule++)
        if (rule->needed_by <= role && length_in(rules, rule) == NO_RULE)
            return rule->keyword;
    return NULL;
}
