// The statements that draw a LEF pin, obstruction or via.
#include "eda/lef/lef_parser.h"

typedef void Drawer(LefParser *parser, LefPen *pen);

static Point *take_points(Lexer *lexer) {
    enum { USUAL_POINTS = 32 };
    Point *points = NULL;
    arrsetcap(points, USUAL_POINTS);
    do
        arrput(points, lexer_pair(lexer));
    while (lexer_at_number(lexer) || *lexer->token.text == '(');
    return points;
}

static void draw_rect(LefParser *parser, LefPen *pen) {
    Point from = lexer_pair(parser->lexer), to = lexer_pair(parser->lexer);
    arrput(*pen->shapes, ((LefShape){rect_between(from, to), pen->layer}));
}

static void draw_polygon(LefParser *parser, LefPen *pen) {
    Point *corners = take_points(parser->lexer);
    shapes_add_polygon(pen->shapes, parser->lexer, pen->layer, corners);
    arrfree(corners);
}

static void draw_path(LefParser *parser, LefPen *pen) {
    Point *points = take_points(parser->lexer);
    for (int32_t i = LENGTH(points) > 1; i < LENGTH(points); i++) {
        int32_t before = LENGTH(*pen->shapes);
        shapes_add_stroke(pen->shapes, pen->layer, points[MAX(i - 1, 0)], points[i], pen->width);
        expansion_count(parser->lexer, &parser->shapes_made, LENGTH(*pen->shapes) - before - 1);
    }
    arrfree(points);
}

// A via that no file defines draws nothing, so that cells can be read without their technology.
static void draw_via(LefParser *parser, LefPen *pen) {
    Lexer *lexer = parser->lexer;
    Point at = lexer_pair(lexer);
    int32_t via = names_find(&parser->lef->via_names, lexer->token);
    if (via == NOT_FOUND) {
        pen->unknown_via = lef_take_name(parser);
        return;
    }
    lexer_take(lexer);
    foreach (shape, parser->lef->vias[via].shapes)
        arrput(*pen->shapes,
               ((LefShape){rect_moved(lef_rect_in(shape->rect, lexer->scale), at), shape->layer}));
}

static void check_reach(const Lexer *lexer, Rect rect) {
    if (MAX(-MIN(rect.x0, rect.y0), MAX(rect.x1, rect.y1)) > COORDINATE_LIMIT &&
        !lexer_excuses_overflow(lexer))
        LEXER_FAIL(lexer, "this shape reaches beyond the limit of %d microns",
                   COORDINATE_LIMIT / lexer->scale);
}

static void read_drawing(LefParser *parser, LefPen *pen, Drawer *draw) {
    Lexer *lexer = parser->lexer;
    if (pen->layer == NOT_FOUND && draw != draw_via)
        LEXER_FAIL(lexer, "this shape has no layer; put a LAYER statement before it");
    while (lexer_accept(lexer, "ITERATE") ||
           (lexer_accept(lexer, "MASK") && lexer_take(lexer).length))
        ;
    int32_t first = LENGTH(*pen->shapes);
    draw(parser, pen);
    Span drawn = SPAN_SINCE(*pen->shapes, first);
    Repeat repeat = repeat_read(lexer);
    int32_t copies = repeat.columns * repeat.rows;
    expansion_count(lexer, &parser->shapes_made, (int64_t)drawn.count * copies - 1);
    for (int32_t i = 0; i < drawn.count * copies; i++) {
        LefShape shape = (*pen->shapes)[first + i % drawn.count];
        shape.rect = rect_moved(shape.rect, repeat_offset(repeat, i / drawn.count));
        check_reach(lexer, shape.rect);
        if (i >= drawn.count)
            arrput(*pen->shapes, shape);
    }
    lexer_expect(lexer, ";");
}

// A lost semicolon must not lose the shape that follows.
static void skip_layer_options(Lexer *lexer) {
    while (!lexer_accept(lexer, ";")) {
        if (lexer_at(lexer, "RECT") || lexer_at(lexer, "POLYGON") || lexer_at(lexer, "PATH"))
            lexer_fail(lexer, "';'");
        lexer_take(lexer);
    }
}

bool lef_accept_geometry(LefParser *parser, LefPen *pen) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "RECT")) {
        read_drawing(parser, pen, draw_rect);
    } else if (lexer_accept(lexer, "POLYGON")) {
        read_drawing(parser, pen, draw_polygon);
    } else if (lexer_accept(lexer, "PATH")) {
        read_drawing(parser, pen, draw_path);
    } else if (lexer_accept(lexer, "VIA")) {
        read_drawing(parser, pen, draw_via);
    } else if (lexer_accept(lexer, "LAYER")) {
        pen->layer = lef_take_layer(parser);
        pen->width = lef_length_in(parser->lef->layers[pen->layer].width, lexer->scale);
        skip_layer_options(lexer);
    } else if (lexer_accept(lexer, "WIDTH")) {
        pen->width = lexer_size(lexer);
        lexer_expect(lexer, ";");
    } else {
        return false;
    }
    return true;
}

static int compare_shapes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(LefShape));
}

static LefShape *sorted_copy(const LefShape *shapes) {
    LefShape *copy = NULL;
    APPEND_ALL(copy, shapes);
    SORT(copy, compare_shapes);
    return copy;
}

bool lef_shapes_equal(const LefShape *a, const LefShape *b) {
    if (!a || !b || arrlen(a) != arrlen(b))
        return arrlen(a) == arrlen(b);
    LefShape *first = sorted_copy(a), *second = sorted_copy(b);
    bool are_equal = memcmp(first, second, arrlenu(a) * sizeof *a) == 0;
    arrfree(first);
    arrfree(second);
    return are_equal;
}
