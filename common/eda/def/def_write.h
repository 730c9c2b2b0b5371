// The one DEF writer: the phrases of a new file, and a copy of an old file with edits.
#ifndef FABVEIL_EDA_DEF_DEF_WRITE_H
#define FABVEIL_EDA_DEF_DEF_WRITE_H

#include <stdio.h>

#include "eda/def/def.h"

typedef struct {
    FILE *file;
    int32_t scale; // the caller's units in one of the file's
    bool has_path; // the present net; clear it at each new one
} DefWriter;

// Returns `name`, or fails if DEF would not read it back as one name.
const char *def_checked_name(const char *name);

// Rounds every coordinate the same way, so that shapes that touch still do.
int32_t def_file_length(const DefWriter *writer, int32_t length);

// Each phrase starts with a space or a new line.
void def_write_point(const DefWriter *writer, Point at);
void def_write_rect(const DefWriter *writer, Rect rect);

// "+ RECT layer ..." of a via or a special net, or "+ LAYER layer ..." of a port.
void def_write_shape(const DefWriter *writer, const char *keyword, const char *layer, Rect rect);

// Each of these is a path of a net. `rule` names the wire's width: NULL for the net's, "" for the
// layer's, or else a non-default rule.
void def_write_wire(DefWriter *writer, const char *layer, const char *rule, const DefWire *wire);
void def_write_patch(DefWriter *writer, const char *layer, Rect rect);
void def_write_via(DefWriter *writer, const char *layer, Point at, const char *via);
void def_write_special_via(DefWriter *writer, const char *layer, Point at, const char *via);
void def_write_special_wire(DefWriter *writer, const char *layer, int32_t width, Rect line);

// Copies `input`, from which `def` was read, byte for byte but for two things. Each component gets
// its present macro. Each net of `rewired`, an stb_ds array, gets that wiring in place of all that
// NETS gave it; a wire must be as wide as its net's rule, its layer or another rule makes it.
void def_write_edited(FILE *file, const Input *input, const Def *def, const Lef *lef,
                      const DefWiring *rewired);

#endif
