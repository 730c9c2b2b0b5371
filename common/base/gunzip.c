#include "base/gunzip.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"

enum { BLOCK_SIZE = 1 << 17, GZIP_ONLY = 16 + MAX_WBITS };

struct Gunzip {
    const char *name;
    FILE *file;
    uint64_t taken;
    z_stream stream;
    bool is_gzip, in_member;
    uint8_t packed[BLOCK_SIZE], unpacked[BLOCK_SIZE];
};

static bool has_input(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    if (!stream->avail_in) {
        stream->next_in = gunzip->packed;
        stream->avail_in = (uInt)fread(gunzip->packed, 1, BLOCK_SIZE, gunzip->file);
        gunzip->taken += stream->avail_in;
        if (ferror(gunzip->file))
            fail("%s: %s", gunzip->name, strerror(errno));
    }
    return stream->avail_in > 0;
}

Gunzip *gunzip_open(FILE *file, const char *name) {
    Gunzip *gunzip = NEW(Gunzip, 1);
    gunzip->name = name;
    gunzip->file = file;
    gunzip->is_gzip = has_input(gunzip) && memcmp(gunzip->packed, "\x1f\x8b", 2) == 0;
    if (inflateInit2(&gunzip->stream, GZIP_ONLY) != Z_OK)
        fail(OUT_OF_MEMORY);
    return gunzip;
}

// Zeros may pad a member.
static bool find_member(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    for (; !gunzip->in_member && has_input(gunzip); stream->next_in++, stream->avail_in--)
        if (*stream->next_in) {
            inflateReset(stream);
            gunzip->in_member = true;
            break;
        }
    return gunzip->in_member;
}

static size_t inflate_block(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    stream->next_out = gunzip->unpacked;
    stream->avail_out = BLOCK_SIZE;
    while (stream->avail_out && find_member(gunzip)) {
        bool is_cut = !has_input(gunzip);
        int status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            fail(OUT_OF_MEMORY);
        if (status != Z_OK && status != Z_STREAM_END)
            fail("%s: the gzip data is %s; get the file again", gunzip->name,
                 is_cut ? "cut short" : "damaged");
        gunzip->in_member = status == Z_OK;
    }
    return BLOCK_SIZE - stream->avail_out;
}

size_t gunzip_read(Gunzip *gunzip, const void **block) {
    *block = gunzip->is_gzip ? gunzip->unpacked : gunzip->packed;
    if (gunzip->is_gzip)
        return inflate_block(gunzip);
    size_t size = has_input(gunzip) ? gunzip->stream.avail_in : 0;
    gunzip->stream.avail_in = 0;
    return size;
}

uint64_t gunzip_taken(const Gunzip *gunzip) {
    return gunzip->taken;
}

void gunzip_close(Gunzip *gunzip) {
    inflateEnd(&gunzip->stream);
    fclose(gunzip->file);
    free(gunzip);
}
