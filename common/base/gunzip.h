// The first stage of reading a file. libarchive does not check gzip's checksums, and gzread()
// neither tells how much of a pipe it has read nor notices a damaged second member.
#ifndef FABVEIL_BASE_GUNZIP_H
#define FABVEIL_BASE_GUNZIP_H

#include <stdint.h>
#include <stdio.h>

typedef struct Gunzip Gunzip;

// Takes over the file. `name` is for messages.
Gunzip *gunzip_open(FILE *file, const char *name);

// Points to the next block, decompressed if the file is gzip, and returns its size; 0 at the end.
size_t gunzip_read(Gunzip *gunzip, const void **block);

// How much of the file has been read.
uint64_t gunzip_taken(const Gunzip *gunzip);

void gunzip_close(Gunzip *gunzip);

#endif
