// What a search did to each image and what that costs: as records, as a table and in a summary.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_REPORT_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_REPORT_H

#include <stdio.h>

#include "captive/harden/search.h"

typedef struct {
    Method method;
    FILE *table; // may be NULL
    int64_t images, changed, moves, pixels, queries, stops[STOPS];
    EditCost cost;
    char *without_room, *thinned; // stb_ds arrays: lists of names
} SearchReport;

SearchReport search_report_new(Method method, FILE *table);
void search_report_add(SearchReport *report, Writer *writer, const SearchResult *result);

// Tells the user the summary.
void search_report_finish(SearchReport *report);

#endif
