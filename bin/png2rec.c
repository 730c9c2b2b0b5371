#include <errno.h>
#include <fts.h>
#include <math.h>
#include <strings.h>

#include "captive/image/cell_images.h"
#include "captive/image/image_stream.h"
#include "captive/library/classes.h"
#include "cli/options.h"
#include "geom/photograph.h"

static const char *class_name, *layer = "metal1";
static int width = IMAGE_WIDTH, height = IMAGE_HEIGHT, threshold = AUTOMATIC;
static double pixel_nm = 10;
static bool invert;

static const Option OPTIONS[] = {
    {"class", "NAME", "of all the pictures, instead of their folders' names", .text = &class_name},
    {"layer", "NAME", "that the pictures show", .text = &layer},
    {"pixel", "NM", "side of a pixel", .real = &pixel_nm, .least = 0.1, .most = 20000},
    {"width", "N", "of the images, in pixels", .integer = &width, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"height", "N", "of the images, in pixels", .integer = &height, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"threshold", "LEVEL", "brighter pixels are shapes; by default chosen for each picture",
     .integer = &threshold, .most = 254},
    {"invert", .help = "the shapes are dark on a bright ground", .flag = &invert},
    {0},
};

static const Tool TOOL = {"png2rec", "Read your own pictures of cells.", "PNG-OR-FOLDER...",
                          .writes = "images", OPTIONS};

typedef struct {
    const char *path, *folder, *name, *class_name;
} Entry;

static Entry entry_for(const char *path, Arena *arena) {
    char *full = realpath(path, NULL); // a pipe has none
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder =
        full ? realpath(arena_format(arena, "%.*s.", (int)(name - path), path), NULL) : NULL;
    const char *dot = strrchr(name, '.');
    Entry entry = {
        arena_copy(arena, path), arena_copy(arena, folder ? folder : ""),
        arena_text(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name))};
    free(full);
    free(folder);
    return entry;
}

static int compare_files(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Within a folder, takes the files named *.png that are not hidden.
static void find_pictures(char *path, Entry **entries, Arena *arena) {
    FTS *walk = fts_open((char *[]){path, NULL}, FTS_LOGICAL, compare_files);
    if (!walk)
        fail("cannot read '%s': %s", path, strerror(errno));
    for (FTSENT *file = NULL; (file = fts_read(walk));) {
        bool named = file->fts_level == FTS_ROOTLEVEL;
        const char *dot = strrchr(file->fts_name, '.');
        if (!named && file->fts_name[0] == '.')
            fts_set(walk, file, FTS_SKIP);
        else if (file->fts_info == FTS_DNR)
            fail("cannot read %s: %s", file->fts_path, strerror(file->fts_errno));
        else if (file->fts_info != FTS_D && file->fts_info != FTS_DP &&
                 (named || (dot && strcasecmp(dot, ".png") == 0)))
            arrput(*entries, entry_for(file->fts_path, arena));
    }
    fts_close(walk);
}

// The length of the longest folder that holds all the pictures.
static size_t common_folder(const Entry *entries) {
    size_t length = strlen(entries->folder);
    foreach (entry, entries)
        while (length > 0 &&
               (strncmp(entry->folder, entries->folder, length) != 0 ||
                !strchr("/", entry->folder[length]) || !strchr("/", entries->folder[length])))
            length--;
    return length;
}

static void classify(Entry *entries, Library *library) {
    size_t common = common_folder(entries);
    foreach (entry, entries) {
        entry->class_name = strlen(entry->folder) > common ? strrchr(entry->folder, '/') + 1 : "";
        entry->class_name = class_name ? class_name : entry->class_name;
        library_add_class(library, entry->class_name);
    }
}

static Bitmap read_centred(const char *path) {
    Input input = input_read(path, ".png");
    Bitmap picture = bitmap_from_png(&input, (Point){width, height}, threshold);
    if (invert) {
        Bitmap all = bitmap_new(picture.width, picture.height);
        bitmap_fill(&all, bitmap_extent(&all), true);
        bitmap_combine(&picture, BITMAP_XOR, &all);
        bitmap_free(&all);
    }
    Point corner = {(picture.width - width) / 2, (picture.height - height) / 2};
    Bitmap centred = bitmap_window(&picture, rect_moved((Rect){0, 0, width, height}, corner));
    bitmap_free(&picture);
    input_free(&input);
    return centred;
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    if (strchr(layer, ','))
        fail_usage("--layer is '%s'; a picture shows one layer", layer);
    Library library = {0};
    Entry *entries = NULL;
    for (char **path = paths; *path; path++)
        find_pictures(*path, &entries, &library.arena);
    if (!entries)
        fail("%s holds no file named *.png", *paths);
    classify(entries, &library);
    Writer *writer = writer_open("-");
    library_write(writer, &library);
    foreach (entry, entries) {
        Image image = {&library,
                       NULL,
                       entry->name,
                       entry->class_name,
                       layer,
                       "",
                       (int32_t)lround(pixel_nm * PM_PER_NM),
                       .plane_count = 1,
                       .planes = {read_centred(entry->path)}};
        image.origin = image_checksum(&image, &library.arena);
        image_write(writer, &image);
        image_free(&image);
    }
    writer_close(writer);
    note("%d pictures in %d classes", LENGTH(entries), LENGTH(library.classes));
    arrfree(entries);
    library_free(&library);
}
