#include "captive/library/layer_rule.h"

#include <string.h>

#include "captive/library/rule_line.h"

enum { LAYER_RULE_LIMIT = 200 };

// A statement, while its words are taken one by one.
typedef struct {
    const Rules *rules;
    const WordLines *line;
    const char *example;
    int32_t next;
} Statement;

static _Noreturn void refuse(const Statement *statement, const char *what) {
    fail_at(statement->line->source, statement->line->number,
            "'%s' %s, as in '%s'; see fabveil-rules(5)", statement->line->words[0], what,
            statement->example);
}

static bool has_more(const Statement *statement) {
    return statement->next < LENGTH(statement->line->words);
}

static const char *take(Statement *statement) {
    if (!has_more(statement))
        refuse(statement, "needs more values");
    return statement->line->words[statement->next++];
}

static bool comes(const Statement *statement, const char *word) {
    return has_more(statement) && strcmp(statement->line->words[statement->next], word) == 0;
}

static bool take_if(Statement *statement, const char *word) {
    bool is_there = comes(statement, word);
    statement->next += is_there;
    return is_there;
}

static int32_t take_length(Statement *statement, bool may_be_zero) {
    return line_length(statement->line, take(statement), may_be_zero);
}

static Role take_subject(Statement *statement) {
    int32_t layer = line_layer(statement->line, statement->rules, take(statement));
    for (Role role = ROLE_METAL; role <= ROLE_CONTACT; role++)
        if (statement->rules->layer_of[role] == layer)
            return role;
    refuse(statement, "begins with the layer that a line above makes the metal or the contact");
}

// Layers joined by &, any but the first of them perhaps after a !.
static LayerMix take_mix(Statement *statement) {
    LayerMix mix = {0};
    for (const char *rest = take(statement); rest; mix.count++) {
        if (mix.count == MIX_LIMIT)
            refuse(statement, "joins at most four layers with &");
        mix.is_outside[mix.count] = mix.count > 0 && *rest == '!';
        rest += mix.is_outside[mix.count];
        size_t length = strcspn(rest, "&");
        mix.layers[mix.count] = line_layer(statement->line, statement->rules,
                                           arena_text(statement->line->arena, rest, length));
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return mix;
}

static void refuse_edited(const Statement *statement, LayerMix mix) {
    const int32_t *layer_of = statement->rules->layer_of;
    if (mix_names(mix, layer_of[ROLE_METAL]) || mix_names(mix, layer_of[ROLE_CONTACT]))
        refuse(statement, "needs a layer here that is neither the metal nor the contact");
}

// ALL or ALL/OPPOSITE.
static Enclosure take_enclosure(Statement *statement) {
    const WordLines *line = statement->line;
    const char *word = take(statement), *slash = strchr(word, '/');
    int32_t all = line_length(line, arena_text(line->arena, word, strcspn(word, "/")), true);
    Enclosure enclosure = {all, slash ? line_length(line, slash + 1, true) : all};
    if (enclosure.opposite < enclosure.all)
        refuse(statement, "takes the smaller length before the /");
    return enclosure;
}

static void read_line_end(Statement *statement, LayerRule *rule) {
    if (!mix_is_role(statement->rules, rule->other, ROLE_METAL) || rule->way_count > 1 ||
        rule->ways[0].all != rule->ways[0].opposite)
        refuse(statement, "takes 'end' only after the metal and one length");
    rule->kind = RULE_LINE_END;
    rule->distance = rule->ways[0].all;
    rule->end_width = take_length(statement, false);
}

static void read_enclose(Statement *statement, LayerRule *rule) {
    const Rules *rules = statement->rules;
    if (rule->subject != ROLE_CONTACT || !take_if(statement, "by"))
        refuse(statement, "takes the contact, 'by' and another layer");
    rule->other = take_mix(statement);
    if (!mix_is_role(rules, rule->other, ROLE_METAL))
        refuse_edited(statement, rule->other);
    if (!rule->on.count && (mix_is_role(rules, rule->other, ROLE_ACTIVE) ||
                            mix_is_role(rules, rule->other, ROLE_POLY)))
        rule->on = rule->other;
    do
        rule->ways[rule->way_count++] = take_enclosure(statement);
    while (rule->way_count < WAY_LIMIT && take_if(statement, "or"));
    if (take_if(statement, "end"))
        read_line_end(statement, rule);
}

static void read_space(Statement *statement, LayerRule *rule) {
    if (!take_if(statement, "to"))
        refuse(statement, "takes a layer, 'to' and another layer");
    rule->other = take_mix(statement);
    refuse_edited(statement, rule->other);
    rule->distance = take_length(statement, true);
}

static void read_margin(Statement *statement, LayerRule *rule) {
    rule->margin.x = take_length(statement, true);
    rule->margin.y = take_length(statement, true);
}

static const struct {
    const char *keyword, *example;
    void (*read)(Statement *statement, LayerRule *rule);
} FORMS[] = {
    [RULE_ENCLOSE] = {"enclose", "enclose licon on poly by npc 100", read_enclose},
    [RULE_SPACE] = {"space", "space licon on poly to diff 190", read_space},
    [RULE_MARGIN] = {"margin", "margin Cont 160 260", read_margin},
};

bool layer_rule_read(Rules *rules, const WordLines *line) {
    LayerRule rule = {0};
    while (strcmp(line->words[0], FORMS[rule.kind].keyword) != 0)
        if (++rule.kind == COUNT_OF(FORMS))
            return false;
    Statement statement = {rules, line, FORMS[rule.kind].example, 1};
    rule.subject = take_subject(&statement);
    if (take_if(&statement, "on"))
        rule.on = take_mix(&statement);
    refuse_edited(&statement, rule.on);
    FORMS[rule.kind].read(&statement, &rule);
    if (has_more(&statement))
        refuse(&statement, "takes fewer values");
    if (LENGTH(rules->layer_rules) == LAYER_RULE_LIMIT)
        fail_at(line->source, line->number, "over %d rules between layers; keep those that apply",
                LAYER_RULE_LIMIT);
    arrput(rules->layer_rules, rule);
    return true;
}
