#include "record/stream_kind.h"

StreamKind stream_kind(Reader *reader, Writer *writer) {
    for (const Record *record = NULL; (record = reader_next(reader)); writer_copy(writer, record))
        if (record_is(record, "design") || record_is(record, "library")) {
            reader_unread(reader);
            return record_is(record, "design") ? STREAM_OF_DESIGNS : STREAM_OF_LIBRARIES;
        }
    fail("the stream holds no library and no design; start the pipe with lib2cell or layout2frag");
}
