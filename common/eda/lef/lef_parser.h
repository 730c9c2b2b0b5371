// What the parts of the LEF reader share. lef_parser.c reads the top level of a file.
#ifndef FABVEIL_EDA_LEF_LEF_PARSER_H
#define FABVEIL_EDA_LEF_LEF_PARSER_H

#include "eda/lef/lef.h"

// What the LAYER statements of one name say, beyond their LefLayer.
typedef struct {
    Point pitch;
    bool has_type, has_direction, is_diagonal;
    bool is_set_aside; // a property gives it another purpose, or puts it on the back side
} LayerStatements;

// The layers that one file defines.
typedef struct {
    int32_t *layers; // an stb_ds array, in the file's order
    int32_t widths;  // how many of them it gives a width, as a stub does not
} LayerOrder;

typedef struct {
    Lef *lef;
    Lexer *lexer;
    int64_t shapes_made;
    LayerStatements *drafts; // for each of the Lef's layers
    LayerOrder *orders;      // for each file
} LefParser;

// Reads a layer's name. One that is new becomes an undefined layer.
int32_t lef_take_layer(LefParser *parser);
const char *lef_take_name(LefParser *parser);

// Takes "END name" if END comes next.
bool lef_accept_end(Lexer *lexer, const char *name);

// The state of a list of geometry statements.
typedef struct {
    LefShape **shapes;
    int32_t layer, width;
    const char *unknown_via;
} LefPen;

// Reads the statement that comes next if it is LAYER, WIDTH, RECT, POLYGON, PATH or VIA.
bool lef_accept_geometry(LefParser *parser, LefPen *pen);

// Each of these starts after its keyword.
void lef_read_layer(LefParser *parser);
void lef_read_via(LefParser *parser);
void lef_read_rule(LefParser *parser);
void lef_read_macro(LefParser *parser);

// Skips a statement of a macro, or a block other than PIN and OBS.
void lef_skip_macro_statement(Lexer *lexer);

// Orders the layers of all files and gives them their levels, once layers and vias are read.
void lef_stack_layers(LefParser *parser);

// Whether two stb_ds arrays hold the same shapes, in any order.
bool lef_shapes_equal(const LefShape *a, const LefShape *b);

// Reads a wire's width, diagonal width or extension if one comes next, in DEF too.
bool lef_accept_wire_rule(Lexer *lexer, WireRule *rule);

// Read the word after DIRECTION and USE, in DEF too.
PinDirection lef_take_direction(Lexer *lexer);
PinUse lef_take_use(Lexer *lexer);

#endif
