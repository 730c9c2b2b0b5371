#include "record/extent.h"

// An item is a tag, a big-endian length of `length_bytes`, `fixed` more bytes, and then either
// that length in bytes or `items_each` nested items for each unit of it.
typedef struct {
    uint8_t length_bytes, fixed, items_each;
} Form;

enum { FIRST_LONG_TAG = 0xc0, NEVER_USED_TAG = 0xc1, FIRST_NEGATIVE_TAG = 0xe0 };

static const Form LONG_FORMS[FIRST_NEGATIVE_TAG - FIRST_LONG_TAG] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             // nil, unused, false, true
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // bin
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        // ext
    {0, 4, 0}, {0, 8, 0},                                   // float
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // uint
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // int
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, // fixext
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // str
    {2, 0, 1}, {4, 0, 1},                                   // array
    {2, 0, 2}, {4, 0, 2},                                   // map
};

// Short forms keep their length in the tag.
static Form form_of(uint8_t tag, uint64_t *length) {
    if (tag >= FIRST_LONG_TAG && tag < FIRST_NEGATIVE_TAG)
        return LONG_FORMS[tag - FIRST_LONG_TAG];
    if (tag < 0x80 || tag >= FIRST_NEGATIVE_TAG)
        return (Form){0};
    *length = tag & (tag < 0xa0 ? 0x0f : 0x1f);
    return (Form){.items_each = tag < 0x90 ? 2 : tag < 0xa0};
}

static ExtentStatus scan_item(Extent *extent, const uint8_t *bytes, size_t available) {
    if (extent->size >= available)
        return EXTENT_PARTIAL;
    const uint8_t *item = bytes + extent->size;
    if (*item == NEVER_USED_TAG)
        return EXTENT_INVALID;
    uint64_t length = 0;
    Form form = form_of(*item, &length);
    if (extent->size + 1 + form.length_bytes > available)
        return EXTENT_PARTIAL;
    for (int i = 1; i <= form.length_bytes; i++)
        length = length << 8 | item[i];
    uint64_t items = form.items_each * length;
    uint64_t end = extent->size + 1 + form.length_bytes + form.fixed + (items ? 0 : length);
    if (end + (extent->items + items) * sizeof(msgpack_object) > RECORD_SIZE_LIMIT ||
        (items && extent->depth == RECORD_DEPTH_LIMIT))
        return EXTENT_OVER_LIMIT;
    if (end > available)
        return EXTENT_PARTIAL;
    extent->size = end;
    extent->items += items;
    if (items)
        extent->items_left[extent->depth++] = items;
    else
        while (extent->depth > 0 && --extent->items_left[extent->depth - 1] == 0)
            extent->depth--;
    return EXTENT_WHOLE;
}

ExtentStatus extent_scan(Extent *extent, const uint8_t *bytes, size_t available) {
    ExtentStatus status = EXTENT_WHOLE;
    do
        status = scan_item(extent, bytes, available);
    while (status == EXTENT_WHOLE && extent->depth > 0);
    return status;
}
