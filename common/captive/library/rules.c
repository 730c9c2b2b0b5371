#include "captive/library/rules.h"

#include <string.h>

#include "base/array.h"

const char *const ROLE_NAMES[ROLES] = {"metal", "contact", "active", "poly",
                                       "via",   "outline", "label"};

int32_t layers_find(const MaskLayer *layers, const char *name) {
    for (int32_t i = 0; i < LENGTH(layers); i++)
        if (strcmp(layers[i].name, name) == 0)
            return i;
    return NO_LAYER;
}

bool mix_names(LayerMix mix, int32_t layer) {
    for (int32_t i = 0; i < mix.count; i++)
        if (mix.layers[i] == layer)
            return true;
    return false;
}

bool rules_judge_by(const Rules *rules, int32_t layer) {
    for (Role role = 0; role < ROLE_LABEL; role++)
        if (rules->layer_of[role] == layer)
            return true;
    foreach (rule, rules->layer_rules)
        if (mix_names(rule->on, layer) || mix_names(rule->other, layer))
            return true;
    return false;
}

void rules_free(Rules *rules) {
    arrfree(rules->layers);
    arrfree(rules->stream_out);
    arrfree(rules->patterns);
    arrfree(rules->wide);
    arrfree(rules->couplings);
    arrfree(rules->layer_rules);
}

int32_t rules_wire_width(const Rules *rules) {
    int32_t width = MAX(rules->metal_width,
                        MAX(rules->landing_width, rules->contact_size + 2 * rules->pad.all));
    return (width + rules->edit_grid - 1) / rules->edit_grid * rules->edit_grid;
}

bool rule_is_of_pad(const Rules *rules, const LayerRule *rule) {
    return mix_is_role(rules, rule->other, ROLE_METAL);
}

// Whether such a rule covers all the contacts on a layer. `other` is ROLES for a margin.
static bool has_contact_rule(const Rules *rules, LayerRuleKind kind, Role on, Role other) {
    foreach (rule, rules->layer_rules)
        if (rule->kind == kind && rule->subject == ROLE_CONTACT &&
            (!rule->on.count || mix_is_role(rules, rule->on, on)) &&
            (other == ROLES || mix_is_role(rules, rule->other, other)))
            return true;
    return false;
}

static const char *contact_rule_lacking(const Rules *rules) {
    for (Role on = ROLE_ACTIVE; on <= ROLE_POLY; on++) {
        if (!has_contact_rule(rules, RULE_MARGIN, on, ROLES))
            return "contact-margin";
        if (on == ROLE_ACTIVE && !has_contact_rule(rules, RULE_SPACE, on, ROLE_POLY))
            return "contact-to-poly";
        if (!has_contact_rule(rules, RULE_ENCLOSE, on, on))
            return "contact-inside";
        if (!has_contact_rule(rules, RULE_ENCLOSE, on, ROLE_METAL))
            return "contact-overhang";
    }
    return NULL;
}

const char *rules_lack(const Rules *rules, Role role) {
    Role last_needed = role == ROLE_CONTACT ? ROLE_POLY : ROLE_METAL;
    for (Role needed = ROLE_METAL; needed <= last_needed; needed++)
        if (rules->layer_of[needed] == NO_LAYER)
            return ROLE_NAMES[needed];
    const struct {
        const char *keyword;
        int32_t length;
        Role needed_by;
    } needs[] = {{"grid", rules->grid, ROLE_METAL},
                 {"metal-width", rules->metal_width, ROLE_METAL},
                 {"metal-space", rules->metal_space, ROLE_METAL},
                 {"metal-margin", rules->metal_margin, ROLE_METAL},
                 {"contact-size", rules->contact_size, ROLE_CONTACT},
                 {"contact-space", rules->contact_space, ROLE_CONTACT}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].needed_by <= role && needs[i].length == NO_RULE)
            return needs[i].keyword;
    return role == ROLE_CONTACT ? contact_rule_lacking(rules) : NULL;
}
