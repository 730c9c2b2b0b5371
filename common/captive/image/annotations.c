#include "captive/image/annotations.h"

unsigned annotation_kind(const Record *record) {
    if (record_is(record, "recogniser") || record_is(record, "gate_score") ||
        record_is(record, "gate_gradient"))
        return ANNOTATION_SCORE;
    if (record_is(record, "search"))
        return ANNOTATION_SEARCH;
    return record_is(record, "filtered") ? ANNOTATION_FILTERED : 0;
}

void annotations_hold(Annotations *annotations, int32_t image, const Record *record) {
    Record copy = {.bytes = arena_text(&annotations->arena, record->bytes, record->size),
                   .size = record->size};
    arrput(annotations->held, ((Annotation){image, annotation_kind(record), copy}));
}

void annotations_pass(Annotations *annotations, Writer *writer, int32_t image, unsigned outdated) {
    while (annotations->passed < LENGTH(annotations->held) &&
           annotations->held[annotations->passed].image <= image) {
        const Annotation *annotation = &annotations->held[annotations->passed++];
        if (!(annotation->kind & outdated))
            writer_copy(writer, &annotation->record);
    }
}

void annotations_flush(Annotations *annotations, Writer *writer) {
    annotations_pass(annotations, writer, INT32_MAX, 0);
    arrfree(annotations->held);
    arena_free(&annotations->arena);
    *annotations = (Annotations){0};
}
