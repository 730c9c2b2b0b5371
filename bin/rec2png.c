#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/output.h"
#include "captive/image/image_stream.h"
#include "captive/image/montage.h"
#include "cli/options.h"
#include "eda/names.h"

static const char *output, *folder;
static const char **patterns;
static bool edited_only;
static Montage montage = {.scale = 1};

static const Option OPTIONS[] = {
    {"output", "FILE", "write the montage here instead of stdout", .path = &output, .letter = 'o'},
    {"cell", "PATTERN", "only cells whose names match, as in 'NAND*'", .texts = &patterns},
    {"edited", .help = "only images that advgen has changed", .flag = &edited_only},
    {"before", .help = "show the unedited cell beside each image", .flag = &montage.before},
    {"scale", "N", "magnify the images", .integer = &montage.scale, .least = 1, .most = 16},
    {"dir", "FOLDER", "instead of a montage, write each image to FOLDER/CLASS/NAME.png",
     .path = &folder},
    {0},
};

static const Tool TOOL = {"rec2png", "Draw a montage of cell images, with their edits in colour.",
                          .reads = "images", .writes = "a PNG file", OPTIONS};

static bool is_wanted(const Image *image) {
    bool matches = !patterns;
    foreach (pattern, patterns)
        matches |= fnmatch(*pattern, image->name, 0) == 0;
    return matches && (!edited_only || image->edits || image_has_free_changes(image));
}

// A name from the stream as one part of a path, which cannot lead out of the folder.
static const char *path_part(const char *name, Arena *arena) {
    char *part = arena_copy(arena, name);
    for (char *c = part; *c; c++)
        if (*c == '/' || (unsigned char)*c < ' ' || (c == part && *c == '.'))
            *c = '_';
    return part;
}

static const char *made_folder(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("cannot make the folder %s: %s", path, strerror(errno));
    return path;
}

static const char *unused_path(const char *stem, Names *used, Arena *arena) {
    const char *path = arena_format(arena, "%s.png", stem);
    for (const char *plain = path; names_find(used, word_of(path)) != NOT_FOUND;) {
        int32_t number = names_find(used, word_of(plain)) + 1;
        names_set(used, plain, number);
        path = arena_format(arena, "%s~%d.png", stem, number);
    }
    names_set(used, path, 1);
    return path;
}

static void write_planes(const Image *image, Names *used, Arena *arena) {
    const char *stem = made_folder(
        arena_format(arena, "%s/%s", made_folder(folder), path_part(image->class_name, arena)));
    const char *name = variant_name(path_part(image->name, arena), image->variant, arena);
    stem = arena_format(arena, "%s/%s", stem, *name ? name : "_");
    stem = image->copy ? arena_format(arena, "%s.%d", stem, image->copy) : stem;
    const char *layers = path_part(image->layers, arena);
    for (int32_t plane = 0; plane < image->plane_count; plane++) {
        int length = (int)strcspn(layers, ",");
        const char *own =
            image->plane_count > 1 ? arena_format(arena, "%s.%.*s", stem, length, layers) : stem;
        layers += length + 1;
        bitmap_write_png(output_open(unused_path(own, used, arena)), &image->planes[plane]);
        output_commit();
    }
}

// Only after the stream's end, so that a cut one changes no file.
static void write_folder(Image *images, Arena *arena) {
    Names used = {0};
    foreach (image, images) {
        write_planes(image, &used, arena);
        image_free(image);
    }
    names_free(&used);
}

static void write_sheet(void) {
    Picture picture = montage_draw(&montage);
    picture_write_png(output_open(output ? output : "-"), &picture);
    output_commit();
    picture_free(&picture);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (folder)
        options_refuse("with --dir, which writes no sheet", "output", "before", "scale");
    if (!folder && (!output || strcmp(output, "-") == 0))
        output_refuse_terminal();
    ImageStream stream = {reader_open("-")};
    Image *held = NULL;
    int64_t drawn = 0;
    for (Image image; images_read(&stream, &image, 1); image_free(&image)) {
        if (!is_wanted(&image))
            continue;
        if (!image.cell)
            options_refuse("to a picture without a cell", "before");
        drawn++;
        if (folder)
            arrput(held, image_copy(&image));
        else
            montage_add(&montage, &image);
    }
    if (!drawn)
        fail("none of the %ld images is chosen; check --cell and --edited",
             (long)stream.images_seen);
    if (folder)
        write_folder(held, &stream.arena);
    else
        write_sheet();
    montage_free(&montage);
    arrfree(held);
    reader_close(stream.reader);
    image_stream_free(&stream);
}
