// A picture of a cell, with the edits that it shows. It is also how edits travel down a pipe:
//
//   rasterize  writes IMAGE_ORIGINAL, or draws an image anew with the stage and edits that it has.
//              With --def it writes an image for each placed instance, which cannot be edited.
//   advgen     either changes pixels freely and sets IMAGE_PERTURBED, or adds to `edits`, calls
//              image_draw() and sets IMAGE_PROPOSED. For variants it writes several images a cell.
//   drcfilter  turns both into IMAGE_LEGAL: `edits` obey every rule, and the pixels show them.
//   morph      writes copies with other pixels; the stage and the edits stay.
//   cell2lib   applies the edits of the IMAGE_LEGAL images.
#ifndef FABVEIL_CAPTIVE_IMAGE_IMAGE_H
#define FABVEIL_CAPTIVE_IMAGE_IMAGE_H

#include "captive/library/edit.h"
#include "geom/bitmap.h"
#include "geom/raster.h"

enum { IMAGE_PLANE_LIMIT = 16 };

// The four orientations in which rows hold a cell. Bit 0 mirrors left and right, bit 1 up and down.
typedef enum { UPRIGHT, MIRRORED_X, MIRRORED_Y, MIRRORED_XY, MIRRORINGS } Mirroring;

extern const char *const MIRRORING_NAMES[MIRRORINGS + 1]; // as in DEF; ends with NULL

typedef enum {
    IMAGE_ORIGINAL,
    IMAGE_PERTURBED,
    IMAGE_PROPOSED,
    IMAGE_LEGAL,
    IMAGE_PAPER_RULE, // from `drcfilter --paper`: may be illegal, so cell2lib refuses it
    IMAGE_STAGES
} ImageStage;

// Owns its planes and edits. The texts belong to the stream that it came from, or to the caller.
typedef struct {
    const Library *library;
    const Cell *cell;       // NULL for a user's own picture
    const char *name;       // the cell's or the picture's
    const char *class_name; // "" if it has none
    const char *layers;     // the planes' layers, joined by commas: "metal1", "metal1,contact"
    const char *against;    // for advgen: names the models that it attacked; "" or NULL if none
    int32_t pixel;          // pm
    int32_t copy;           // 0 as designed; morph numbers its copies from 1
    int32_t variant;        // 0 for the cell itself, N for the one written as NAME__vN
    ImageStage stage;
    Edit *edits;           // stb_ds array
    bool twinned;          // one layer is that of a cell of another class, and must stay so
    bool shares_metal;     // that layer is the metal, and not the contacts
    bool searched;         // its last stage of editing was a search against models, on these layers
    int32_t earlier_edits; // if so, how many of its edits it had before that search
    const char *origin;    // for a user's picture: a checksum of it as read, which its copies keep
    const char *design, *instance; // of a placed cell's image; else NULL
    Mirroring mirroring;           // in which that instance lies
    int32_t plane_count;
    Bitmap planes[IMAGE_PLANE_LIMIT]; // all of one size
} Image;

// The unedited cell. Fails if a layer is unknown or the cell does not fit.
Image image_of_cell(const Library *library, const Cell *cell, const char *layers, int32_t width,
                    int32_t height, int32_t pixel);

// Fails unless the library has shapes on each of the layers. Those joined by + share a plane.
void image_check_layers(const Library *library, const char *layers);
int32_t planes_named(const char *layers);

// Draws the planes anew from the cell and image->edits.
void image_draw(Image *image);

// Draws one more edit onto the planes. It does not add it to image->edits.
void image_draw_edit(Image *image, const Edit *edit);

// Where the pixels lie on the cell. The cell's centre is at the image's, so image_mirror() gives
// the other orientations to within a pixel.
PixelGrid image_grid(const Image *image);
void image_mirror(Image *image, Mirroring mirroring);

// Clears what lies outside the cell's outline, moved by `offset` pixels. That is how a cell is cut
// from the photograph of a chip, where it shares its rails with other rows.
void image_cut_at_outline(Image *image, Point offset);

// The first plane that shows the layer, or the layer in this role; else -1.
int32_t image_plane_of_layer(const Image *image, int32_t layer);
int32_t image_plane_of(const Image *image, Role role);

// Whether it shows changes that its edits do not describe.
static inline bool image_has_free_changes(const Image *image) {
    return image->stage == IMAGE_PERTURBED || image->stage == IMAGE_PAPER_RULE;
}

// A checksum of the pixels, as text.
const char *image_checksum(const Image *image, Arena *arena);

Image image_copy(const Image *image);
void image_free(Image *image);

#endif
