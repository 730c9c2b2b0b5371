// What the parts of the LEF reader share.
#ifndef FABVEIL_EDA_LEF_PARSER_H
#define FABVEIL_EDA_LEF_PARSER_H

#include "eda/lef.h"

typedef struct {
    Lef *lef;
    Lexer *lexer;
    int64_t shapes_made;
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
} LefPen;

// Reads the statement that comes next if it is LAYER, WIDTH, RECT, POLYGON, PATH or VIA.
bool lef_accept_geometry(LefParser *parser, LefPen *pen);

// Each of these starts after its keyword.
void lef_read_layer(LefParser *parser);
void lef_read_via(LefParser *parser);
void lef_read_rule(LefParser *parser);
void lef_read_macro(LefParser *parser);

void lef_macro_free(LefMacro *macro);

// Read the word after DIRECTION and USE, in DEF too.
PinDirection lef_take_direction(Lexer *lexer);
PinUse lef_take_use(Lexer *lexer);

#endif
