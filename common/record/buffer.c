#include "record/buffer.h"

#include "base/error.h"

static int append(void *buffer, const char *bytes, size_t size) {
    if (msgpack_sbuffer_write(buffer, bytes, size) != 0)
        fail(OUT_OF_MEMORY);
    return 0;
}

msgpack_packer buffer_start(msgpack_sbuffer *buffer) {
    msgpack_sbuffer_clear(buffer);
    return (msgpack_packer){buffer, append};
}

void text_pack(msgpack_packer *packer, const char *text) {
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

void column_pack(msgpack_packer *packer, Column column) {
    msgpack_pack_map(packer, 1);
    text_pack(packer, column_type_name(column.type));
    msgpack_pack_bin_with_body(packer, column.count ? column.bytes : "",
                               column.count * column_item_size(column.type));
}

bool is_unpacked(msgpack_unpack_return status) {
    if (status == MSGPACK_UNPACK_NOMEM_ERROR)
        fail(OUT_OF_MEMORY);
    return status == MSGPACK_UNPACK_SUCCESS;
}
