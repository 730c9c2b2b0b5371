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

static bool has_on_both(const Rules *rules, LayerRuleKind kind, Role other) {
    return has_contact_rule(rules, kind, ROLE_ACTIVE, other) &&
           has_contact_rule(rules, kind, ROLE_POLY, other);
}

// A new stb_ds array of keywords.
static const char **keywords_lacking(const Rules *rules, Role role) {
    const struct {
        const char *keyword;
        Role needed_by;
        bool is_given;
    } needs[] = {
        {"metal", ROLE_METAL, rules->layer_of[ROLE_METAL] != NO_LAYER},
        {"grid", ROLE_METAL, rules->grid != NO_RULE},
        {"metal-width", ROLE_METAL, rules->metal_width != NO_RULE},
        {"metal-space", ROLE_METAL, rules->metal_space != NO_RULE},
        {"metal-margin", ROLE_METAL, rules->metal_margin != NO_RULE},
        {"contact", ROLE_CONTACT, rules->layer_of[ROLE_CONTACT] != NO_LAYER},
        {"active", ROLE_CONTACT, rules->layer_of[ROLE_ACTIVE] != NO_LAYER},
        {"poly", ROLE_CONTACT, rules->layer_of[ROLE_POLY] != NO_LAYER},
        {"contact-size", ROLE_CONTACT, rules->contact_size != NO_RULE},
        {"contact-space", ROLE_CONTACT, rules->contact_space != NO_RULE},
        {"contact-margin", ROLE_CONTACT, has_on_both(rules, RULE_MARGIN, ROLES)},
        {"contact-to-poly", ROLE_CONTACT,
         has_contact_rule(rules, RULE_SPACE, ROLE_ACTIVE, ROLE_POLY)},
        {"contact-inside", ROLE_CONTACT,
         has_contact_rule(rules, RULE_ENCLOSE, ROLE_ACTIVE, ROLE_ACTIVE) &&
             has_contact_rule(rules, RULE_ENCLOSE, ROLE_POLY, ROLE_POLY)},
        {"contact-overhang", ROLE_CONTACT, has_on_both(rules, RULE_ENCLOSE, ROLE_METAL)},
    };
    const char **keywords = NULL;
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].needed_by <= role && !needs[i].is_given)
            arrput(keywords, needs[i].keyword);
    return keywords;
}

bool rules_lack(const Rules *rules, Role role) {
    const char **keywords = keywords_lacking(rules, role);
    bool lacks = LENGTH(keywords) > 0;
    arrfree(keywords);
    return lacks;
}

const char *rules_lack_text(const Rules *rules, Role role, Arena *arena) {
    const char **keywords = keywords_lacking(rules, role), *list = "";
    foreach (keyword, keywords)
        list = arena_format(arena, "%s%s'%s'", list, *list ? ", " : "", *keyword);
    arrfree(keywords);
    return arena_format(arena, "the rules '%s' lack %s; %ssee fabveil-rules(5)", rules->name, list,
                        role == ROLE_CONTACT
                            ? "give every rule that the process has for a contact, "
                              "those to further layers too; "
                            : "");
}
