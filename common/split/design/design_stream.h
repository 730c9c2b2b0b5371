// Designs in a stream. A design's records run from its `design` record to the next one.
#ifndef FABVEIL_SPLIT_DESIGN_DESIGN_STREAM_H
#define FABVEIL_SPLIT_DESIGN_DESIGN_STREAM_H

#include "record/reader.h"
#include "record/writer.h"
#include "split/design/design.h"

void design_write(Writer *writer, const Design *design);
void answer_key_write(Writer *writer, const AnswerKey *key);

// Sees each of a design's records that is not part of the Design itself. Returns true to drop the
// record, false to pass it on.
typedef bool RecordVisitor(const Record *record, void *context);

typedef struct {
    Reader *reader;
    Writer *writer;       // gets every record that is not dropped; may be NULL
    RecordVisitor *visit; // may be NULL
    void *context;
    bool drops_wiring; // as design_drop_wiring() does, and never holds it
    int32_t designs_read;
} DesignStream;

// Reads the next design with all that follows it, and checks every index and range in it. Fills
// `key` too unless that is NULL. Returns false after the last design; fails if there was none.
// What the caller writes before the next call belongs to this design.
bool design_next(DesignStream *stream, Design *design, AnswerKey *key);

#endif
