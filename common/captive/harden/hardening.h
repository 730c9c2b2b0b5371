// Runs a search over every image of a stream.
#ifndef FABVEIL_CAPTIVE_HARDEN_HARDENING_H
#define FABVEIL_CAPTIVE_HARDEN_HARDENING_H

#include <stdio.h>

#include "captive/harden/search.h"

typedef struct {
    SearchSettings search;
    int variants;         // of each cell, in its place; 0 to edit the cell itself
    double random_share;  // of a cell's pixels, for random edits that have none to match
    bool matches_search;  // random edits take the place of those that a search has just made
    const char *def_path; // a design whose cell counts weight the search; may be NULL
    uint64_t seed;
    void (*check_options)(const Image *image); // refuses those that do not apply to it
    FILE *report;                              // gets a line for each image; may be NULL
} Hardening;

// Writes each image as the search left it, and a `search` record after it.
void harden_stream(Reader *reader, Writer *writer, const Hardening *hardening);

#endif
