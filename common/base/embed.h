// Files linked into the programs.
#ifndef FABVEIL_BASE_EMBED_H
#define FABVEIL_BASE_EMBED_H

#include <stddef.h>

#define EMBED_BYTES(name, assembly)                                         \
    __asm__(".pushsection .rodata\n.balign 64\n" #name ":\n" assembly #name \
            "_end:\n.byte 0\n.popsection");                                 \
    DECLARE_EMBEDDED(name)
#define BYTES_OF(path) ".incbin \"" path "\"\n"
#define DECLARE_EMBEDDED(name)                                       \
    extern const char(name)[] __attribute__((visibility("hidden"))); \
    extern const char name##_end[] __attribute__((visibility("hidden")))

// Defines `name` as the bytes of the file at `path`, counted from the top of the tree, followed by
// a NUL that EMBEDDED_SIZE leaves out.
#define EMBED(name, path) EMBED_BYTES(name, BYTES_OF(path))

// The same for two files in a row. `tail` is the second alone.
#define EMBED_JOINED(name, path, tail, tail_path)                                      \
    EMBED_BYTES(name, BYTES_OF(path) #tail ":\n" BYTES_OF(tail_path) #tail "_end:\n"); \
    DECLARE_EMBEDDED(tail)

#define EMBEDDED_SIZE(name) ((size_t)(name##_end - (name)))

#endif
