// Users' input files, whole and decompressed.
#ifndef FABVEIL_BASE_INPUT_H
#define FABVEIL_BASE_INPUT_H

#include <stddef.h>

#define INPUT_SIZE_LIMIT ((size_t)3 << 30) // after decompression

// Beyond the first bytes, decompression may make a file only so many times larger.
enum { INPUT_FREE_GROWTH = 64 << 20, INPUT_GROWTH_LIMIT = 200 };

typedef struct {
    const char *name; // for messages
    char *bytes;      // followed by a NUL, which `size` does not count
    size_t size;
    const char *checksum; // as in the provenance
} Input;

// Reads a file, or stdin for "-", that is plain or compressed with gzip, bzip2, xz or zstd, and
// adds its checksum to the provenance. Of a tar or zip archive it reads the member named as in
// "ARCHIVE!MEMBER", else the one member whose name holds `extension` (such as ".def"), else the
// only member; that may be compressed too. `path` must outlive the result. Safe on any thread.
Input input_read(const char *path, const char *extension);
void input_free(Input *input);

// Keeps outputs off the file that input_read() would open for `path`. That does so too.
void input_protect(const char *path);

#endif
