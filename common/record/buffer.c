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

bool is_unpacked(msgpack_unpack_return status) {
    if (status == MSGPACK_UNPACK_NOMEM_ERROR)
        fail(OUT_OF_MEMORY);
    return status == MSGPACK_UNPACK_SUCCESS;
}
