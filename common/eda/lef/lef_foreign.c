#include "eda/lef/lef_foreign.h"

static LefForeign take_foreign(Lexer *lexer, Arena *arena) {
    Word name = lexer_name(lexer);
    LefForeign foreign = {arena_text(arena, name.text, name.length)};
    if (lexer_at_number(lexer) || *lexer->token.text == '(')
        foreign.offset = lexer_pair(lexer);
    lexer_accept_orientation(lexer, &foreign.orientation);
    return foreign;
}

// Skips statements up to and including END; a pin's ports end so too.
static void skip_to_end(Lexer *lexer) {
    while (!lexer_accept(lexer, "END"))
        if (lexer_accept(lexer, "PORT"))
            skip_to_end(lexer);
        else
            lexer_skip_statement(lexer);
}

LefForeign *lef_foreigns(const Lef *lef, const LefMacro *macro, Arena *arena) {
    const Input *file = &lef->files[macro->range.file];
    Lexer lexer = {file, .scale = macro->units};
    lexer_seek(&lexer, file->bytes + macro->range.begin);
    lexer_expect(&lexer, "MACRO");
    lexer_name(&lexer);
    LefForeign *foreigns = NULL;
    while (!lexer_accept(&lexer, "END"))
        if (lexer_accept(&lexer, "PIN")) {
            lexer_name(&lexer);
            skip_to_end(&lexer);
            lexer_name(&lexer);
        } else if (lexer_accept(&lexer, "OBS") || lexer_accept(&lexer, "DENSITY")) {
            skip_to_end(&lexer);
        } else if (lexer_at(&lexer, "TIMING")) {
            lexer_skip_block(&lexer, lexer_take(&lexer));
        } else {
            if (lexer_accept(&lexer, "FOREIGN"))
                arrput(foreigns, take_foreign(&lexer, arena));
            lexer_skip_statement(&lexer);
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
