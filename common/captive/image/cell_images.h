// Draws the cells of a stream.
#ifndef FABVEIL_CAPTIVE_IMAGE_CELL_IMAGES_H
#define FABVEIL_CAPTIVE_IMAGE_CELL_IMAGES_H

#include "record/reader.h"
#include "record/writer.h"

enum { IMAGE_WIDTH = 1049, IMAGE_HEIGHT = 258 }; // the paper's

typedef struct {
    const char **layer_lists; // stb_ds array of lists such as "metal1,contact", or "all"
    int width, height;
    const char *def_path; // a placed design, whose instances are drawn instead; may be NULL
    double pixel_nm;      // 0 for the rules' own
} ImageFormat;

// Passes a stream of libraries on, with an image of each cell. A library that has images already
// gets just those drawn anew, each with its edits.
void cell_images_draw(Reader *reader, Writer *writer, const ImageFormat *format);

#endif
