// Files linked into the programs.
#ifndef FABVEIL_BASE_EMBED_H
#define FABVEIL_BASE_EMBED_H

#include <stddef.h>

// Defines `name` as the bytes of the file at `path`, counted from the top of the tree, followed by
// a NUL that EMBEDDED_SIZE leaves out.
#define EMBED(name, path)                                                                \
    __asm__(".pushsection .rodata\n.balign 64\n" #name ":\n.incbin \"" path "\"\n" #name \
            "_end:\n.byte 0\n.popsection");                                              \
    extern const char(name)[] __attribute__((visibility("hidden")));                     \
    extern const char name##_end[] __attribute__((visibility("hidden")))

#define EMBEDDED_SIZE(name) ((size_t)(name##_end - (name)))

#endif
