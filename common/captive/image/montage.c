#include "captive/image/montage.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

enum { BORDER = 6, GUTTER = 10, TEXT_SCALE = 2, TITLE_HEIGHT = (GLYPH_HEIGHT + 3) * TEXT_SCALE };
enum { TITLE_LIMIT = 80, MONTAGE_PIXEL_LIMIT = PICTURE_PIXEL_LIMIT / 2 };

static const Colour PAPER = {255, 255, 255}, INK = {40, 40, 40}, GROUND = {24, 26, 32};
// Orange and blue, which stay apart in the common forms of colour blindness.
static const Colour ADDED = {255, 150, 20}, REMOVED = {40, 120, 255};
static const Colour PLANES[] = {{185, 188, 196}, {90, 150, 110}, {170, 100, 160}, {150, 140, 80},
                                {80, 150, 160},  {160, 95, 90},  {110, 110, 170}};

static Colour blend(Colour a, Colour b) {
    return (Colour){(a.red + b.red) / 2, (a.green + b.green) / 2, (a.blue + b.blue) / 2};
}

static Colour colour_at(const Image *image, const Image *original, int32_t x, int32_t y) {
    Colour colour = GROUND;
    bool covered = false, added = false, removed = false;
    for (int32_t plane = 0; plane < image->plane_count; plane++) {
        bool is = bitmap_get(&image->planes[plane], x, y);
        bool was = bitmap_get(&original->planes[plane], x, y);
        added |= is && !was;
        removed |= was && !is;
        Colour own = PLANES[(size_t)plane % COUNT_OF(PLANES)];
        if (is)
            colour = covered ? blend(colour, own) : own;
        covered |= is;
    }
    if (removed)
        return REMOVED;
    return added ? ADDED : colour;
}

static Rect shown_part(const Image *image, const Image *original) {
    Rect all = bitmap_extent(image->planes), part = {0};
    if (image->cell)
        part = pixels_covered(image_grid(image), image->cell->outline);
    for (int32_t i = 0; i < 2 * image->plane_count; i++) {
        Rect bounds = bitmap_bounds(&(i % 2 ? original : image)->planes[i / 2]);
        if (bounds.x1)
            part = part.x1 ? rect_hull(part, bounds) : bounds;
    }
    return part.x1 ? pixels_clipped(rect_grown(part, BORDER), all.x1, all.y1) : all;
}

static void paint(Picture *picture, int32_t left, int32_t scale, Rect part, const Image *image,
                  const Image *original) {
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++) {
            Point at = {left + (x - part.x0) * scale, (y - part.y0) * scale};
            picture_fill(picture, rect_moved((Rect){0, 0, scale, scale}, at),
                         colour_at(image, original, x, y));
        }
}

// sky130's names share a long prefix that ends in two underscores.
static const char *title_of(const Image *image, Arena *arena) {
    const char *prefix_end = strstr(variant_base(image->name, arena), "__");
    const char *name = prefix_end ? strstr(image->name, "__") + 2 : image->name;
    name = variant_name(arena_format(arena, "%.*s", TITLE_LIMIT, name), image->variant, arena);
    return image->copy ? arena_format(arena, "%s #%d", name, image->copy) : name;
}

void montage_add(Montage *montage, const Image *image) {
    Image original = image_copy(image);
    arrfree(original.edits);
    if (image->cell)
        image_draw(&original);
    image_mirror(&original, image->mirroring);
    Rect part = shown_part(image, &original);
    int32_t width = (part.x1 - part.x0) * montage->scale,
            height = (part.y1 - part.y0) * montage->scale;
    int32_t left = montage->before && image->cell ? width + GUTTER / 3 : 0;
    const char *title = title_of(image, &montage->arena);
    int32_t room = MAX(left + width, (int32_t)strlen(title) * GLYPH_WIDTH * TEXT_SCALE);
    montage->pixels += (double)(room + GUTTER) * (height + TITLE_HEIGHT + GUTTER);
    if (montage->pixels > MONTAGE_PIXEL_LIMIT)
        fail("the sheet would have over %d million pixels; choose fewer cells with --cell, or give "
             "--dir",
             MONTAGE_PIXEL_LIMIT / 1000000);
    Tile tile = {picture_new(room, height, PAPER), title};
    if (left)
        paint(&tile.picture, 0, montage->scale, part, &original, &original);
    // What fabrication or a router has changed is no edit.
    paint(&tile.picture, left, montage->scale, part, image,
          image->copy || image->instance ? image : &original);
    arrput(montage->tiles, tile);
    image_free(&original);
}

static void paste(Picture *montage, const Tile *tile, Point from_top) {
    const Picture *picture = &tile->picture;
    for (int32_t row = 0; row < picture->height; row++)
        memcpy(montage->pixels +
                   (size_t)(from_top.y + TITLE_HEIGHT + row) * (size_t)montage->width + from_top.x,
               picture->pixels + (size_t)row * (size_t)picture->width,
               (size_t)picture->width * sizeof(Colour));
    Point corner = {from_top.x, montage->height - from_top.y - TITLE_HEIGHT + 2 * TEXT_SCALE};
    picture_text(montage, corner, TEXT_SCALE, tile->title, INK);
}

// Sets the tiles in lines, like words. Returns the size used; draws them too if given a picture.
static Point lay_out(const Montage *montage, int32_t line_width, Picture *picture) {
    Point next = {GUTTER, GUTTER}, used = next;
    foreach (tile, montage->tiles) {
        if (next.x > GUTTER && next.x + tile->picture.width > line_width)
            next = (Point){GUTTER, used.y};
        if (picture)
            paste(picture, tile, next);
        next.x += tile->picture.width + GUTTER;
        used.x = MAX(used.x, next.x);
        used.y = MAX(used.y, next.y + TITLE_HEIGHT + tile->picture.height + GUTTER);
    }
    return used;
}

Picture montage_draw(const Montage *montage) {
    int32_t line_width = (int32_t)sqrt(2 * montage->pixels);
    Point size = lay_out(montage, line_width, NULL);
    if ((int64_t)size.x * size.y > PICTURE_PIXEL_LIMIT)
        fail("the images differ too much in size for one sheet; give --cell or --dir");
    Picture picture = picture_new(size.x, size.y, PAPER);
    lay_out(montage, line_width, &picture);
    return picture;
}

void montage_free(Montage *montage) {
    foreach (tile, montage->tiles)
        picture_free(&tile->picture);
    arrfree(montage->tiles);
    arena_free(&montage->arena);
}
