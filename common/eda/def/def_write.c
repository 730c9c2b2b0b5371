// The phrases of DEF.
#include "eda/def/def_write.h"

const char *def_checked_name(const char *name) {
    size_t length = strlen(name);
    bool is_token = length && !strchr("#\";", *name) && strcmp(name, "+") != 0 &&
                    (name[length - 1] != ';' || name[length - 2] == '\\') && !strstr(name, ";#");
    for (const char *c = name; *c; c++)
        is_token &= (uint8_t)*c > ' ';
    if (!is_token)
        fail("the name '%s' cannot be written in DEF; rename it", name);
    return name;
}

int32_t def_file_length(const DefWriter *writer, int32_t length) {
    int32_t raised = length + writer->scale / 2;
    return raised / writer->scale - (raised % writer->scale < 0);
}

void def_write_point(const DefWriter *writer, Point at) {
    fprintf(writer->file, " ( %d %d )", def_file_length(writer, at.x),
            def_file_length(writer, at.y));
}

void def_write_rect(const DefWriter *writer, Rect rect) {
    def_write_point(writer, (Point){rect.x0, rect.y0});
    def_write_point(writer, (Point){rect.x1, rect.y1});
}

void def_write_shape(const DefWriter *writer, const char *keyword, const char *layer, Rect rect) {
    fprintf(writer->file, "\n  + %s %s", keyword, def_checked_name(layer));
    def_write_rect(writer, rect);
}

static void start_path(DefWriter *writer, const char *layer) {
    fprintf(writer->file, "\n  %s %s", writer->has_path ? "  NEW" : "+ ROUTED",
            def_checked_name(layer));
    writer->has_path = true;
}

// The LEF may set another default than half the width, so that is stated too where it can be.
static void write_wire_end(const DefWriter *writer, const DefWire *wire, Point at, int32_t reach) {
    if (reach == wire->width / 2 && reach % writer->scale)
        def_write_point(writer, at);
    else
        fprintf(writer->file, " ( %d %d %d )", def_file_length(writer, at.x),
                def_file_length(writer, at.y), def_file_length(writer, reach));
}

void def_write_wire(DefWriter *writer, const char *layer, const char *rule, const DefWire *wire) {
    start_path(writer, layer);
    if (rule && *rule)
        fprintf(writer->file, " TAPERRULE %s", def_checked_name(rule));
    else if (rule)
        fputs(" TAPER", writer->file);
    write_wire_end(writer, wire, wire->from, wire->reach[0]);
    write_wire_end(writer, wire, wire->to, wire->reach[1]);
}

void def_write_patch(DefWriter *writer, const char *layer, Rect rect) {
    start_path(writer, layer);
    def_write_point(writer, (Point){rect.x0, rect.y0});
    fprintf(writer->file, " RECT ( 0 0 %d %d )",
            def_file_length(writer, rect.x1) - def_file_length(writer, rect.x0),
            def_file_length(writer, rect.y1) - def_file_length(writer, rect.y0));
}

static void finish_via(const DefWriter *writer, Point at, const char *via) {
    def_write_point(writer, at);
    fprintf(writer->file, " %s", def_checked_name(via));
}

void def_write_via(DefWriter *writer, const char *layer, Point at, const char *via) {
    start_path(writer, layer);
    finish_via(writer, at, via);
}

void def_write_special_via(DefWriter *writer, const char *layer, Point at, const char *via) {
    start_path(writer, layer);
    fputs(" 0", writer->file);
    finish_via(writer, at, via);
}

void def_write_special_wire(DefWriter *writer, const char *layer, int32_t width, Rect line) {
    start_path(writer, layer);
    fprintf(writer->file, " %d", MAX(def_file_length(writer, width), 1));
    def_write_rect(writer, line);
}
