// Finds where a MessagePack value ends. msgpack-c trusts the lengths that it reads, so it is given
// only values that this scan has seen whole and within the stream's limits.
#ifndef FABVEIL_RECORD_EXTENT_H
#define FABVEIL_RECORD_EXTENT_H

#include <stddef.h>
#include <stdint.h>

#include "record/record.h"

typedef enum { EXTENT_WHOLE, EXTENT_PARTIAL, EXTENT_INVALID, EXTENT_OVER_LIMIT } ExtentStatus;

// Zeroed at the start of a value.
typedef struct {
    size_t size;    // scanned so far; the value's size once it is whole
    uint64_t items; // nested ones met so far, which count towards the size limit as decoded
    int depth;
    uint64_t items_left[RECORD_DEPTH_LIMIT];
} Extent;

// After EXTENT_PARTIAL, call it again with more of the same value.
ExtentStatus extent_scan(Extent *extent, const uint8_t *bytes, size_t available);

#endif
