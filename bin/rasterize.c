#include "captive/image/cell_images.h"
#include "cli/options.h"
#include "geom/bitmap.h"
#include "record/stream_kind.h"
#include "split/features/pin_image.h"

static ImageFormat format = {.width = IMAGE_WIDTH, .height = IMAGE_HEIGHT};

static const Option OPTIONS[] = {
    {"layer", "NAMES", "layers of the cells: a,b for a plane each, a+b for one plane, or all",
     .texts = &format.layer_lists},
    {"def", "FILE", "draw each placed instance of this design instead of each cell",
     .path = &format.def_path},
    {"width", "N", "of a cell's image, in pixels", .integer = &format.width, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"height", "N", "of a cell's image, in pixels", .integer = &format.height, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"pixel", "NM", "side of a pixel, instead of the rules'", .real = &format.pixel_nm,
     .least = 0.1, .most = 20000},
    {0},
};

static const Tool TOOL = {"rasterize", "Draw library cells, or the wires around virtual pins.",
                          .reads = "a library, or fragments", .writes = "the same, with images",
                          OPTIONS};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    if (stream_kind(reader, writer) == STREAM_OF_LIBRARIES) {
        cell_images_draw(reader, writer, &format);
    } else {
        options_refuse("to a design, whose pin images have fixed layers and sizes", "layer",
                       "width", "height", "pixel", "def");
        pin_images_draw(reader, writer);
    }
    writer_close(writer);
    reader_close(reader);
}
