// The heap of a program that builds large arrays quickly.
#ifndef FABVEIL_BASE_HEAP_H
#define FABVEIL_BASE_HEAP_H

enum { HEAP_LARGE_BLOCK = 32 << 20 }; // and above: mapped by itself

// Makes malloc() reuse what is freed and asks for huge pages, as page faults otherwise take a
// quarter of such a program's time. Call it first; nothing depends on its success.
void heap_prepare(void);

// Extends that to blocks of any size, at the price of copying when one grows. Safe on any thread.
void heap_reuse_large_blocks(void);

// For a large block from malloc().
void heap_ask_for_huge_pages(void *block);

#endif
