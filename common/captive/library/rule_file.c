#include "captive/library/rule_file.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "captive/library/layer_rule.h"
#include "captive/library/rule_line.h"
#include "data/rule_presets.h"

enum { GDS_NUMBER_LIMIT = 65535, LAYER_LIMIT = 1000 };

// A file while it is read. The lengths beside `rules` are short for general statements.
typedef struct {
    Rules rules;
    WideRule first_wide;
    int32_t contact_margin, contact_to_poly, contact_inside, contact_overhang;
} RuleFile;

typedef struct {
    const char *keyword;
    size_t offset;
    bool may_be_zero;
} LengthRule;

static const LengthRule LENGTHS[] = {
    {"pixel", offsetof(RuleFile, rules.pixel)},
    {"grid", offsetof(RuleFile, rules.grid)},
    {"edit-grid", offsetof(RuleFile, rules.edit_grid)},
    {"metal-width", offsetof(RuleFile, rules.metal_width)},
    {"metal-space", offsetof(RuleFile, rules.metal_space)},
    {"metal-margin", offsetof(RuleFile, rules.metal_margin), true},
    {"wide-width", offsetof(RuleFile, first_wide.width)},
    {"wide-length", offsetof(RuleFile, first_wide.length), true},
    {"wide-space", offsetof(RuleFile, first_wide.space)},
    {"landing-length", offsetof(RuleFile, rules.landing_length)},
    {"landing-width", offsetof(RuleFile, rules.landing_width)},
    {"x-pitch", offsetof(RuleFile, rules.x_tracks.pitch)},
    {"x-offset", offsetof(RuleFile, rules.x_tracks.offset), true},
    {"y-pitch", offsetof(RuleFile, rules.y_tracks.pitch)},
    {"y-offset", offsetof(RuleFile, rules.y_tracks.offset), true},
    {"contact-size", offsetof(RuleFile, rules.contact_size)},
    {"contact-space", offsetof(RuleFile, rules.contact_space)},
    {"contact-margin", offsetof(RuleFile, contact_margin), true},
    {"contact-to-poly", offsetof(RuleFile, contact_to_poly), true},
    {"contact-inside", offsetof(RuleFile, contact_inside), true},
    {"contact-overhang", offsetof(RuleFile, contact_overhang), true},
};

static int32_t *length_in(RuleFile *file, const LengthRule *rule) {
    return (int32_t *)((char *)file + rule->offset);
}

static void refuse_repeat(const WordLines *line, bool repeated) {
    if (repeated)
        fail_at(line->source, line->number, "'%s %s' repeats an earlier line; remove one",
                line->words[0], line->words[1]);
}

static int32_t grid_in(const WordLines *line) {
    double least = 0.05;
    return (int32_t)lround(line_number(line, line_only_value(line), least, "nanometres") *
                           PM_PER_NM);
}

static bool read_length(RuleFile *file, const WordLines *line) {
    for (const LengthRule *rule = LENGTHS; rule < LENGTHS + COUNT_OF(LENGTHS); rule++)
        if (strcmp(line->words[0], rule->keyword) == 0) {
            int32_t length = strstr(rule->keyword, "grid")
                                 ? grid_in(line)
                                 : line_length(line, line_only_value(line), rule->may_be_zero);
            refuse_repeat(line, *length_in(file, rule) != NO_RULE);
            *length_in(file, rule) = length;
            return true;
        }
    return false;
}

// Texts may lie on any layer, but a shape can play only one part.
static void refuse_second_role(const Rules *rules, const WordLines *line, int32_t layer) {
    for (Role role = 0; role < ROLE_LABEL; role++)
        if (rules->layer_of[role] == layer)
            fail_at(line->source, line->number,
                    "layer '%s' is the %s already; give '%s' a layer of its own", line->words[1],
                    ROLE_NAMES[role], line->words[0]);
}

static bool read_role(Rules *rules, const WordLines *line) {
    for (Role role = 0; role < ROLES; role++)
        if (strcmp(line->words[0], ROLE_NAMES[role]) == 0) {
            int32_t layer = line_layer(line, rules, line_only_value(line));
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
    MaskLayer shapes = layer_in(line, count >= 3 && count <= 5 ? line->words[2] : "");
    if (LENGTH(rules->stream_out) == LAYER_LIMIT)
        fail_at(line->source, line->number, "over %d layers; name only those used", LAYER_LIMIT);
    for (int32_t i = 0; i < LENGTH(rules->stream_out); i++)
        refuse_repeat(line, strcmp(rules->stream_out[i].shapes.name, shapes.name) == 0);
    arrput(rules->stream_out,
           ((StreamOutLayer){shapes, count > 3 ? layer_in(line, line->words[3]) : shapes,
                             count > 4 ? layer_in(line, line->words[4]) : shapes}));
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
    bool from_any = LENGTH(line->words) == 5 && strcmp(line->words[4], "any") == 0;
    if (LENGTH(line->words) != 4 + from_any)
        fail_at(line->source, line->number,
                "'wider' takes a width, a length, a space and perhaps 'any', as in 'wider 270 900 "
                "270'");
    arrput(rules->wide, ((WideRule){line_length(line, line->words[1], false),
                                    line_length(line, line->words[2], true),
                                    line_length(line, line->words[3], false), from_any}));
}

static void read_real(const WordLines *line, double *rule, double scale, const char *unit) {
    double value = line_number(line, line_only_value(line), 0, unit) * scale;
    refuse_repeat(line, *rule != 0);
    *rule = scale > 1 ? round(value) : value;
}

static void read_coupling(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) != 5)
        fail_at(line->source, line->number,
                "'coupling' takes a layer and three capacitances, as in 'coupling poly 94 52 25'");
    int32_t layer = line_layer(line, rules, line->words[1]);
    for (int32_t i = 0; i < LENGTH(rules->couplings); i++)
        refuse_repeat(line, rules->couplings[i].layer == layer);
    if (layer == rules->layer_of[ROLE_METAL])
        fail_at(line->source, line->number, "'coupling' names the metal itself; use 'sidewall'");
    arrput(rules->couplings, ((Coupling){layer, line_number(line, line->words[2], 1, "aF/µm²"),
                                         line_number(line, line->words[3], 0, "aF/µm"),
                                         line_number(line, line->words[4], 0, "aF/µm")}));
}

static void read_sidewall(Rules *rules, const WordLines *line) {
    if (LENGTH(line->words) != 3)
        fail_at(line->source, line->number,
                "'sidewall' takes a capacitance and a length, as in 'sidewall 25.5 140'");
    refuse_repeat(line, rules->sidewall.factor != 0);
    rules->sidewall = (Sidewall){line_number(line, line->words[1], 0, "aF"),
                                 (double)line_length(line, line->words[2], true) / PM_PER_UM};
}

static void read_line(RuleFile *file, const WordLines *line) {
    Rules *rules = &file->rules;
    const char *keyword = line->words[0];
    if (rules->is_closed)
        fail_at(line->source, line->number, "'%.40s' follows 'end'; move it above", keyword);
    if (strcmp(keyword, "end") == 0)
        rules->is_closed = true;
    else if (strcmp(keyword, "name") == 0)
        rules->name = line_only_value(line);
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
    else if (!read_length(file, line) && !read_role(rules, line) && !layer_rule_read(rules, line))
        fail_at(line->source, line->number, "'%.40s' is not a keyword; see fabveil-rules(5)",
                keyword);
}

static void check_groups(const Rules *rules, const char *source) {
    if ((rules->landing_length == NO_RULE) != (rules->landing_width == NO_RULE))
        fail("%s: give both landing-length and landing-width, or neither", source);
    if ((rules->x_tracks.pitch == NO_RULE) != (rules->x_tracks.offset == NO_RULE) ||
        (rules->y_tracks.pitch == NO_RULE) != (rules->y_tracks.offset == NO_RULE))
        fail("%s: give the tracks of an axis both a pitch and an offset, or neither", source);
    if (rules->edit_grid % rules->grid)
        fail("%s: edit-grid is no multiple of grid; change it or leave it out", source);
}

static void order_wide_rules(Rules *rules, WideRule first, const char *source) {
    if ((first.space == NO_RULE) != (first.width == NO_RULE) ||
        (first.space == NO_RULE) != (first.length == NO_RULE))
        fail("%s: give all of wide-width, wide-length and wide-space, or none", source);
    if (first.width != NO_RULE)
        arrins(rules->wide, 0, first);
    for (int32_t i = 1; i < LENGTH(rules->wide); i++)
        if (rules->wide[i].width <= rules->wide[i - 1].width)
            fail("%s: each 'wider' must be wider than the rule before it; put them in order",
                 source);
}

static void add_contact_rule(Rules *rules, int32_t length, LayerRule rule) {
    rule.subject = ROLE_CONTACT;
    rule.way_count = rule.kind == RULE_ENCLOSE;
    if (length != NO_RULE)
        arrput(rules->layer_rules, rule);
}

static void expand_contact_keywords(RuleFile *file) {
    Rules *rules = &file->rules;
    LayerMix active = mix_of_role(rules, ROLE_ACTIVE), poly = mix_of_role(rules, ROLE_POLY);
    int32_t margin = file->contact_margin, to_poly = file->contact_to_poly;
    int32_t inside = file->contact_inside, overhang = file->contact_overhang;
    add_contact_rule(rules, margin, (LayerRule){RULE_MARGIN, .margin = {margin, margin}});
    add_contact_rule(rules, to_poly,
                     (LayerRule){RULE_SPACE, .on = active, poly, .distance = to_poly});
    add_contact_rule(rules, inside,
                     (LayerRule){RULE_ENCLOSE, .on = active, active, {{inside, inside}}});
    add_contact_rule(rules, inside,
                     (LayerRule){RULE_ENCLOSE, .on = poly, poly, {{inside, inside}}});
    add_contact_rule(
        rules, overhang,
        (LayerRule){RULE_ENCLOSE, .other = mix_of_role(rules, ROLE_METAL), {{0, overhang}}});
}

// With less than half the space, new shapes in two abutting cells could come too close.
static int32_t abutting_margin(int32_t margin, int32_t space) {
    return margin == NO_RULE ? NO_RULE : MAX(margin, (space + 1) / 2);
}

static void settle_margins(Rules *rules) {
    rules->metal_margin = abutting_margin(rules->metal_margin, rules->metal_space);
    foreach (rule, rules->layer_rules)
        if (rule->kind == RULE_MARGIN && rule->subject == ROLE_CONTACT)
            rule->margin = (Point){abutting_margin(rule->margin.x, rules->contact_space),
                                   abutting_margin(rule->margin.y, rules->contact_space)};
}

static void settle_pad(Rules *rules) {
    foreach (rule, rules->layer_rules)
        if (rule_is_of_pad(rules, rule)) {
            rules->pad.all = MAX(rules->pad.all, rule->kind == RULE_ENCLOSE ? rule->ways->all : 0);
            rules->pad.opposite = MAX(rules->pad.opposite, rule->ways->opposite);
        }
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
    RuleFile file = {{.name = "unnamed", .text = without_comments(text, arena)}};
    Rules *rules = &file.rules;
    for (Role role = 0; role < ROLES; role++)
        rules->layer_of[role] = NO_LAYER;
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++)
        *length_in(&file, &LENGTHS[i]) = NO_RULE;
    for (WordLines lines = {source, text, BLANKS, arena}; word_lines_next(&lines);)
        read_line(&file, &lines);
    if (rules->edit_grid == NO_RULE)
        rules->edit_grid = rules->grid;
    check_groups(rules, source);
    order_wide_rules(rules, file.first_wide, source);
    expand_contact_keywords(&file);
    settle_margins(rules);
    settle_pad(rules);
    return *rules;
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
