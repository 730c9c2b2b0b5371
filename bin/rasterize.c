#include "base/array.h"
#include "base/provenance.h"
#include "captive/cell_images.h"
#include "cli/options.h"
#include "geom/bitmap.h"
#include "split/pin_image.h"

static ImageFormat format = {.width = IMAGE_WIDTH, .height = IMAGE_HEIGHT};

static const Option OPTIONS[] = {
    {"layer", "NAMES", "layers of the cells: a,b for a plane each, a+b for one plane, or all",
     .paths = &format.layer_lists},
    {"width", "N", "of a cell's image, in pixels", .integer = &format.width, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"height", "N", "of a cell's image, in pixels", .integer = &format.height, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"pixel", "NM", "side of a pixel, instead of the rules'", .real = &format.pixel_nm,
     .least = 0.1, .most = 20000},
    {0},
};

static const Tool TOOL = {"rasterize", "Draw library cells, or the wires round virtual pins.",
                          .reads = "a library, or fragments", .writes = "the same, with images",
                          OPTIONS};

// Passes records on up to the first design or library, which is left to be read again.
static bool starts_with_design(Reader *reader, Writer *writer) {
    for (const Record *record = NULL; (record = reader_next(reader)); writer_copy(writer, record))
        if (record_is(record, "design") || record_is(record, "library")) {
            reader_unread(reader);
            return record_is(record, "design");
        }
    fail("the stream holds no library and no design; start the pipe with lib2cell or layout2frag");
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    foreach (names, format.layer_lists)
        provenance_add_setting("layer", *names);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    if (!starts_with_design(reader, writer))
        cell_images_draw(reader, writer, &format);
    else if (format.layer_lists || format.pixel_nm > 0 || format.width != IMAGE_WIDTH ||
             format.height != IMAGE_HEIGHT)
        fail_usage("a design's pin images have fixed layers and sizes; leave out the options");
    else
        pin_images_draw(reader, writer);
    writer_close(writer);
    reader_close(reader);
}
