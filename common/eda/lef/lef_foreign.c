#include "eda/lef/lef_foreign.h"

LefForeign *lef_foreigns(const Lef *lef, const LefMacro *macro, Arena *arena) {
    Lexer lexer = {&lef->files[macro->range.file], .scale = macro->units};
    LefForeign *foreigns = NULL;
    foreach (place, macro->foreigns) {
        lexer_seek(&lexer, *place);
        Word name = lexer_name(&lexer);
        LefForeign foreign = {arena_text(arena, name.text, name.length)};
        if (lexer_at_number(&lexer) || *lexer.token.text == '(')
            foreign.offset = lexer_pair(&lexer);
        lexer_accept_orientation(&lexer, &foreign.orientation);
        arrput(foreigns, foreign);
    }
    return foreigns;
}

void lef_foreign_readings(LefForeign foreign, Point origin, Placement readings[FOREIGN_READINGS]) {
    Point back = point_oriented((Point){-foreign.offset.x, -foreign.offset.y}, foreign.orientation);
    for (int i = 0; i < FOREIGN_READINGS; i++) {
        Point shift = i % 2 ? foreign.offset : back, less = i < 2 ? origin : (Point){0};
        readings[i] = (Placement){foreign.orientation, {shift.x - less.x, shift.y - less.y}};
    }
}
