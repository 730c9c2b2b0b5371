// DEF's NETS and SPECIALNETS, but for their paths.
#include "eda/def/def_parser.h"
#include "eda/lef/lef_parser.h"

// Whether a name holds * or % that no backslash escapes.
static bool is_pattern(Word name) {
    for (size_t i = 0; i < name.length; i += name.text[i] == '\\' ? 2 : 1)
        if (name.text[i] == '*' || name.text[i] == '%')
            return true;
    return false;
}

// Returns the net that the pin was on before. Supply pins only tell what kind of net this is.
static int32_t connect_pin(DefParser *parser, int32_t net, const DefComponent *component,
                           int32_t pin) {
    PinUse use = parser->lef->macros[component->macro].pins[pin].use;
    if (use >= USE_POWER) {
        if (parser->def->nets[net].use < USE_POWER)
            def_declare_use(parser, net, use);
        return NOT_FOUND;
    }
    int32_t *slot = &parser->def->pin_nets[component->first_pin + pin], before = *slot;
    if (before == NOT_FOUND)
        *slot = net;
    return before;
}

// A DEF may escape a bus's brackets, or use other ones than the LEF: D\[0\] is D[0] or D<0>.
// Of pins that must join, the first stands for all.
static int32_t find_pin(const LefMacro *macro, Word name) {
    static const char *const BRACKETS[] = {"[]", "<>", "()", "{}"};
    int32_t pin = names_find(&macro->pin_names, name);
    char spelled[256];
    for (size_t i = 0; i < COUNT_OF(BRACKETS) && pin == NOT_FOUND && name.length <= sizeof spelled;
         i++) {
        size_t length = 0;
        for (const char *c = name.text; c < name.text + name.length; c++)
            if (strchr("[<({", *c))
                spelled[length++] = BRACKETS[i][0];
            else if (strchr("]>)}", *c))
                spelled[length++] = BRACKETS[i][1];
            else if (*c != '\\')
                spelled[length++] = *c;
        pin = names_find(&macro->pin_names, (Word){spelled, length});
    }
    return pin == NOT_FOUND ? pin : macro->pins[pin].leader;
}

static void connect_matching(DefParser *parser, int32_t net, Word instances, Word pin_name) {
    const char *pattern = def_keep(parser, instances);
    expansion_count(parser->lexer, &parser->shapes_made, arrlen(parser->def->components) / 8);
    foreach (component, parser->def->components) {
        if (!name_matches(pattern, component->name, '%'))
            continue;
        int32_t pin = find_pin(&parser->lef->macros[component->macro], pin_name);
        if (pin != NOT_FOUND)
            connect_pin(parser, net, component, pin);
    }
}

static void connect_component(DefParser *parser, int32_t net, const DefComponent *component,
                              Word pin_name) {
    const LefMacro *macro = &parser->lef->macros[component->macro];
    int32_t pin = find_pin(macro, pin_name);
    if (pin == NOT_FOUND && parser->def->nets[net].is_special) // a well or bulk pin
        return;
    if (pin == NOT_FOUND)
        LEXER_FAIL(parser->lexer,
                   "cell '%s' has no pin '%.*s'; give the LEF that was used to route", macro->name,
                   SHOWN(pin_name));
    int32_t before = connect_pin(parser, net, component, pin);
    if (before != NOT_FOUND && before != net)
        LEXER_FAIL(parser->lexer, "pin '%.*s' of '%s' is on net '%s' already; list it only once",
                   SHOWN(pin_name), component->name, parser->def->nets[before].name);
}

static void connect(DefParser *parser, int32_t net, Word instance, Word pin) {
    bool is_port = instance.length == 3 && strncasecmp(instance.text, "PIN", 3) == 0;
    int32_t port = is_port ? names_find(&parser->port_names, pin) : NOT_FOUND;
    int32_t component = names_find(&parser->component_names, instance);
    if (port != NOT_FOUND)
        parser->def->ports[port].net = net;
    else if (component != NOT_FOUND)
        connect_component(parser, net, &parser->def->components[component], pin);
    else if (is_port)
        LEXER_FAIL(parser->lexer, "no PINS section above has pin '%.*s'", SHOWN(pin));
    else if (is_pattern(instance))
        connect_matching(parser, net, instance, pin);
    else if (!words_equal(instance, word_of("VPIN")))
        LEXER_FAIL(parser->lexer, "no COMPONENTS section above has '%.*s'", SHOWN(instance));
}

// Takes the rest of "( component pin )".
static Word take_pin_name(Lexer *lexer) {
    Word pin = lexer_name(lexer);
    if (lexer_accept_mark(lexer, '+') && !lexer_accept(lexer, "SYNTHESIZED"))
        lexer_seek(lexer, pin.text + pin.length);
    if (pin.text[pin.length - 1] == ')' && *lexer->token.text != ')')
        pin.length--;
    else
        lexer_expect_mark(lexer, ')');
    return pin;
}

static void read_connections(DefParser *parser, int32_t net) {
    while (lexer_accept_mark(parser->lexer, '(')) {
        Word instance = lexer_name(parser->lexer);
        connect(parser, net, instance, take_pin_name(parser->lexer));
    }
}

static bool accept_wiring(Lexer *lexer) {
    return lexer_accept(lexer, "ROUTED") || lexer_accept(lexer, "FIXED") ||
           lexer_accept(lexer, "COVER") || lexer_accept(lexer, "NOSHIELD");
}

// Where a clause that comes next begins: with the blanks before it, but not with a comment.
static const char *clause_start(const Lexer *lexer) {
    size_t gap = (size_t)(lexer->token.text - lexer->previous);
    return memchr(lexer->previous, '#', gap) ? lexer->token.text : lexer->previous;
}

static bool accept_regular_wiring(DefParser *parser, int32_t net, const char *start) {
    Lexer *lexer = parser->lexer;
    parser->def->nets[net].is_fixed |= lexer_at(lexer, "FIXED") || lexer_at(lexer, "COVER");
    if (!accept_wiring(lexer))
        return false;
    def_read_paths(parser, net, false);
    DefWiringText text = {net, lexer_offset(lexer, start), lexer_offset(lexer, lexer->previous)};
    arrput(parser->def->wiring_texts, text);
    return true;
}

static void read_subnet(DefParser *parser, int32_t net) {
    Lexer *lexer = parser->lexer;
    lexer_name(lexer);
    read_connections(parser, net);
    int32_t first = LENGTH(parser->def->wires), rule = NOT_FOUND;
    while (!def_at_clause_end(lexer)) {
        if (lexer_accept(lexer, "NONDEFAULTRULE"))
            rule = def_take_rule(parser);
        else if (!accept_regular_wiring(parser, net, clause_start(lexer)))
            lexer_fail(lexer, "a subnet's wiring");
    }
    foreach (wire, parser->def->wires, SPAN_SINCE(parser->def->wires, first))
        if (rule != NOT_FOUND && wire->rule == RULE_OF_NET)
            wire->rule = rule;
}

// Skipping a misspelt ROUTED would lose wires without a sign.
static void skip_net_clause(Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_name(&ahead);
    if (!def_at_clause_end(&ahead) && lexer_take(&ahead).length && *ahead.token.text == '(' &&
        !lexer_at(lexer, "VPIN"))
        lexer_fail(lexer, "ROUTED, FIXED or COVER");
    lexer_take(lexer);
    def_skip_clause(lexer);
}

// "- MUSTJOIN ( component pin ) + wiring ;" is no net, but more wiring for that of the pin.
static bool defer_must_join(DefParser *parser) {
    Lexer ahead = *parser->lexer;
    if (!lexer_accept(&ahead, "MUSTJOIN"))
        return false;
    const char *entry = ahead.previous;
    if (!lexer_accept_mark(&ahead, '(') || !lexer_name(&ahead).length)
        return false;
    take_pin_name(&ahead);
    if (!def_at_clause_end(&ahead))
        return false;
    if (!lexer_at(&ahead, ";"))
        arrput(parser->must_joins, entry);
    lexer_skip_statement(parser->lexer);
    return true;
}

static void read_regular_net(DefParser *parser, int32_t net) {
    Lexer *lexer = parser->lexer;
    int32_t first = LENGTH(parser->def->wires), first_via = LENGTH(parser->def->vias);
    int32_t rule = NOT_FOUND;
    parser->def->nets[net].is_regular = true;
    read_connections(parser, net);
    const char *start = clause_start(lexer);
    for (; def_next_clause(lexer); start = clause_start(lexer)) {
        if (lexer_accept(lexer, "USE"))
            def_declare_use(parser, net, lef_take_use(lexer));
        else if (lexer_accept(lexer, "NONDEFAULTRULE"))
            rule = def_take_rule(parser);
        else if (lexer_accept(lexer, "SUBNET"))
            read_subnet(parser, net);
        else if (!accept_regular_wiring(parser, net, start))
            skip_net_clause(lexer);
    }
    DefNet *entry = &parser->def->nets[net];
    if (!entry->entry_end) {
        entry->entry_end = lexer_offset(lexer, start);
        entry->rule = rule;
    }
    def_finish_wires(parser, first, first_via, rule);
}

void def_read_net(DefParser *parser) {
    if (!defer_must_join(parser))
        read_regular_net(parser, def_take_net(parser));
}

// The net of the pin that comes next, in brackets. One that is on none gets a net of its own.
static int32_t net_of_next_pin(DefParser *parser) {
    Def *def = parser->def;
    Lexer ahead = *parser->lexer;
    lexer_expect_mark(&ahead, '(');
    Word instance = lexer_name(&ahead), pin_name = take_pin_name(&ahead);
    int32_t index = names_find(&parser->component_names, instance);
    if (index != NOT_FOUND) {
        const DefComponent *component = &def->components[index];
        int32_t pin = find_pin(&parser->lef->macros[component->macro], pin_name);
        if (pin != NOT_FOUND && def->pin_nets[component->first_pin + pin] != NOT_FOUND)
            return def->pin_nets[component->first_pin + pin];
    }
    DefNet own = {arena_format(&def->arena, "MUSTJOIN/%.*s/%.*s", (int)instance.length,
                               instance.text, (int)pin_name.length, pin_name.text)};
    arrput(def->nets, own);
    return LENGTH(def->nets) - 1;
}

void def_read_must_join(DefParser *parser) {
    read_regular_net(parser, net_of_next_pin(parser));
}

static void read_special_vias(DefParser *parser, int32_t net) {
    Lexer *lexer = parser->lexer;
    int32_t kind = def_take_via(parser);
    def_skip_mask(lexer);
    Orientation orientation = ORIENT_N;
    lexer_accept_orientation(lexer, &orientation);
    DefVia via = {net, def_turned_via(parser, kind, orientation)};
    do {
        via.at = def_take_point(lexer, via.at, NULL);
        arrput(parser->def->vias, via);
    } while (*lexer->token.text == '(');
}

static void read_special_shape(DefParser *parser, int32_t net, bool is_rect) {
    int32_t layer = def_take_layer(parser);
    def_skip_mask(parser->lexer);
    if (is_rect)
        arrput(parser->scratch, ((LefShape){def_take_rect(parser->lexer), layer}));
    else
        def_take_polygon(parser, layer, &parser->scratch);
    def_add_patches(parser, net);
}

static void read_special_clause(DefParser *parser, int32_t net) {
    Lexer *lexer = parser->lexer;
    if (accept_wiring(lexer) || (lexer_accept(lexer, "SHIELD") && lexer_name(lexer).length)) {
        if (!def_at_clause_end(lexer))
            def_read_paths(parser, net, true);
    } else if (lexer_accept(lexer, "RECT")) {
        read_special_shape(parser, net, true);
    } else if (lexer_accept(lexer, "POLYGON")) {
        read_special_shape(parser, net, false);
    } else if (lexer_accept(lexer, "VIA")) {
        read_special_vias(parser, net);
    } else if (lexer_accept(lexer, "USE")) {
        def_declare_use(parser, net, lef_take_use(lexer));
    } else {
        skip_net_clause(lexer);
    }
}

void def_read_special_net(DefParser *parser) {
    int32_t net = def_take_net(parser), first = LENGTH(parser->def->wires);
    parser->def->nets[net].is_special = true;
    read_connections(parser, net);
    while (def_next_clause(parser->lexer))
        read_special_clause(parser, net);
    def_finish_wires(parser, first, LENGTH(parser->def->vias), NOT_FOUND);
}
