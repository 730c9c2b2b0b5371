// What the parts of the DEF reader share. def_parser.c reads the top level of a file.
#ifndef FABVEIL_EDA_DEF_DEF_PARSER_H
#define FABVEIL_EDA_DEF_DEF_PARSER_H

#include "eda/def/def.h"

// A net's NONDEFAULTRULE and vias may follow its paths, so its wires are settled afterwards. Until
// then a wire's rule may also be NOT_FOUND, for the default one.
enum { RULE_OF_NET = -2, WIDTH_OF_RULE = -1, REACH_UNSTATED = -1 };

typedef struct {
    Def *def;
    const Lef *lef;
    Lexer *lexer;
    Names via_names, rule_names, style_names, component_names, port_names, net_names;
    Point **styles; // the corners of each
    LefShape *scratch;
    const char **must_joins;     // where each such entry of NETS goes on after the keyword
    const char **rows, **tracks; // likewise; UNITS may follow them
    int64_t shapes_made;
    bool units_are_fixed; // a length has been read
} DefParser;

static inline uint32_t lexer_offset(const Lexer *lexer, const char *place) {
    return (uint32_t)(place - lexer->input->bytes);
}

const char *def_keep(DefParser *parser, Word name);

// Takes the plus that starts a statement's next clause, or else the semicolon that ends it.
bool def_next_clause(Lexer *lexer);
bool def_at_clause_end(const Lexer *lexer);
void def_skip_clause(Lexer *lexer);

// Takes "MASK n" or "+ MASK n" if that comes next.
void def_skip_mask(Lexer *lexer);

// "( x y )", where * repeats `last`. A third number is put in `*reach`, unless that is NULL.
Point def_take_point(Lexer *lexer, Point last, int32_t *reach);
Rect def_take_rect(Lexer *lexer);
Point *def_take_corners(Lexer *lexer); // an stb_ds array
void def_take_polygon(DefParser *parser, int32_t layer, LefShape **shapes);

// These take a name and fail if it is not defined.
int32_t def_take_layer(DefParser *parser);
int32_t def_take_via(DefParser *parser);
int32_t def_take_rule(DefParser *parser);
const Point *def_take_style(DefParser *parser);

// Takes a name, and makes the net if it is new.
int32_t def_take_net(DefParser *parser);
void def_declare_use(DefParser *parser, int32_t net, PinUse use);

int32_t def_turned_via(DefParser *parser, int32_t kind, Orientation orientation);

// Each reads one entry of its section, after the dash.
void def_read_via(DefParser *parser);
void def_read_rule(DefParser *parser);
void def_read_style(DefParser *parser);
void def_read_component(DefParser *parser);
void def_read_port(DefParser *parser);
void def_read_net(DefParser *parser);
void def_read_special_net(DefParser *parser);
void def_read_blockage(DefParser *parser);
void def_read_fill(DefParser *parser);

// Each reads its statement, after the keyword.
void def_read_row(DefParser *parser);
void def_read_tracks(DefParser *parser);

// Reads one of the parser's `must_joins`. The net that its wiring belongs to may be listed later,
// so this waits for the end of the file.
void def_read_must_join(DefParser *parser);

// Reads the paths after ROUTED or its like. The wires are not complete before def_finish_wires().
void def_read_paths(DefParser *parser, int32_t net, bool is_special);

// Settles the widths and reaches of a net's wires, given its vias and its rule or NOT_FOUND. Both
// are the last of the Def's lists.
void def_finish_wires(DefParser *parser, int32_t first_wire, int32_t first_via, int32_t rule);

WireRule def_wire_rule_in(WireRule rule, int32_t units);

// Moves the scratch shapes to the net's patches and side patches.
void def_add_patches(DefParser *parser, int32_t net);

#endif
