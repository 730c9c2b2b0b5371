// The records that follow an image and tell of it. Each stays with its image until a later stage
// makes it untrue.
#ifndef FABVEIL_CAPTIVE_IMAGE_ANNOTATIONS_H
#define FABVEIL_CAPTIVE_IMAGE_ANNOTATIONS_H

#include "record/writer.h"

// Bits of a set. A record of any other type is never outdated.
enum {
    ANNOTATION_SCORE = 1, // recogniser, gate_score and gate_gradient
    ANNOTATION_SEARCH = 2,
    ANNOTATION_FILTERED = 4,
    ALL_ANNOTATIONS = ANNOTATION_SCORE | ANNOTATION_SEARCH | ANNOTATION_FILTERED,
};

// One of the bits, or 0.
unsigned annotation_kind(const Record *record);

typedef struct {
    int32_t image; // its place in the batch
    unsigned kind;
    Record record; // only its bytes
} Annotation;

// Those of a batch of images, held until the images have been written. Starts all zero.
typedef struct {
    Annotation *held; // stb_ds array, in the images' order
    int32_t passed;
    Arena arena;
} Annotations;

void annotations_hold(Annotations *annotations, int32_t image, const Record *record);

// Writes what is left of those up to this image's, but for the kinds in `outdated`.
void annotations_pass(Annotations *annotations, Writer *writer, int32_t image, unsigned outdated);

// Writes all that are left, and empties `annotations` for the next batch.
void annotations_flush(Annotations *annotations, Writer *writer);

#endif
