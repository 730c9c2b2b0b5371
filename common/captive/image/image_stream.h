// Libraries and their images in a stream; see fabveil-library(5). A `library` record comes first,
// then its `cell` records, then `image` records.
#ifndef FABVEIL_CAPTIVE_IMAGE_IMAGE_STREAM_H
#define FABVEIL_CAPTIVE_IMAGE_IMAGE_STREAM_H

#include "captive/image/annotations.h"
#include "captive/image/library_records.h"
#include "record/reader.h"
#include "record/shards.h"
#include "record/writer.h"

// Set the members above the blank line and zero the rest.
typedef struct {
    Reader *reader;
    Writer *writer; // gets every record that is neither an image nor dropped; may be NULL
    // Sees every record but libraries, cells and images; returns true to drop it. May be NULL.
    bool (*visit)(const Record *record, void *context);
    void *context;
    bool images_optional; // else a stream without images is an error
    bool needs_all_parts; // else it may be a part from recshard
    unsigned outdates;    // the kinds of annotation to drop

    Library **libraries; // stb_ds array of all read so far: `cat a b` holds two
    int64_t images_seen;
    Annotations annotations;
    ShardLedger shards;
    Arena arena;
} ImageStream;

// Reads up to `most` images, all of one library, and returns how many; 0 at the end. Fails if the
// stream has no library. Images are not passed on: write those that should be, before the next
// call. Their libraries and texts last until image_stream_free(); free each with image_free().
int32_t images_read(ImageStream *stream, Image *images, int32_t most);

// Passes on the records that followed the image at this place of the last batch, but for the kinds
// in `outdated`. Call it after writing the image; else they follow the whole batch.
void image_stream_annotate(ImageStream *stream, int32_t image, unsigned outdated);

// The library whose cells come next and have no images; NULL if an image comes first, or the end.
const Library *bare_library_read(ImageStream *stream);

// Closes neither the reader nor the writer.
void image_stream_free(ImageStream *stream);

#endif
