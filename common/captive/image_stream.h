// Libraries and their images in a stream; see fabveil-library(5). A `library` record comes first,
// then its `cell` records, then `image` records.
#ifndef FABVEIL_CAPTIVE_IMAGE_STREAM_H
#define FABVEIL_CAPTIVE_IMAGE_STREAM_H

#include "captive/image.h"
#include "record/reader.h"
#include "record/writer.h"

// Set the first five members and zero the rest.
typedef struct {
    Reader *reader;
    Writer *writer; // gets every record that is neither an image nor dropped; may be NULL
    // Sees every record but libraries, cells and images; returns true to drop it. May be NULL.
    bool (*visit)(const Record *record, void *context);
    void *context;
    bool images_optional; // else a stream without images is an error

    Library **libraries; // stb_ds array of all read so far: `cat a b` holds two
    int64_t images_seen;
    Arena arena;
} ImageStream;

// Reads up to `most` images, all of one library, and returns how many; 0 at the end. Fails if the
// stream has no library. Images are not passed on: write those that should be, before the next
// call. Their libraries and texts last until image_stream_free(); free each with image_free().
int32_t images_read(ImageStream *stream, Image *images, int32_t most);

// Reads the next library with its cells; NULL at the end. Images on the way are dropped.
const Library *library_read(ImageStream *stream);

// Closes neither the reader nor the writer.
void image_stream_free(ImageStream *stream);

void library_write(Writer *writer, const Library *library);
void image_write(Writer *writer, const Image *image);

#endif
