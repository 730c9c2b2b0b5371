#include "captive/image/image_stream.h"
#include "captive/image/islands.h"
#include "cli/options.h"

int main(int argc, char **argv) {
    double area = 0;
    const Option options[] = {
        {"area", "NM2", "the largest island, in nm²; by default 2.5 squares of the narrowest metal",
         .real = &area, .least = 1, .most = 1e12},
        {0},
    };
    const Tool tool = {
        .name = "deisland",
        .summary = "Remove small islands from images, as an attacker would.",
        .reads = "cell images",
        .writes = "the same without their islands",
        .options = options,
    };
    tool_start(&tool, argc, argv);
    ImageStream stream = {reader_open("-"), writer_open("-"), .outdates = ANNOTATION_SCORE};
    long images = 0, islands = 0;
    for (Image image; images_read(&stream, &image, 1); images++) {
        if (image.plane_count == 1 && shows_bare_contacts(&image, 0))
            options_refuse("to the contact layer, which is left alone", "area");
        islands += image_remove_islands(&image, area);
        image_write(stream.writer, &image);
        image_free(&image);
    }
    note("removed %ld islands from %ld images", islands, images);
    writer_close(stream.writer);
    reader_close(stream.reader);
    image_stream_free(&stream);
    return 0;
}
