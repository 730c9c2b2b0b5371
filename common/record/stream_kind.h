// Tells a stream of designs from one of cell libraries, for the tools that take both.
#ifndef FABVEIL_RECORD_STREAM_KIND_H
#define FABVEIL_RECORD_STREAM_KIND_H

#include "record/reader.h"
#include "record/writer.h"

typedef enum { STREAM_OF_DESIGNS, STREAM_OF_LIBRARIES } StreamKind;

// Passes records on to `writer`, which may be NULL, up to the first design or library, and leaves
// that to be read again. Fails if there is neither.
StreamKind stream_kind(Reader *reader, Writer *writer);

#endif
