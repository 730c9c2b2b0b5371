// What a search did to each image and what that costs: as records, as a table and in a summary.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_REPORT_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_REPORT_H

#include <stdio.h>

#include "captive/harden/search.h"

// How many of the searches that were made missed their goal.
typedef struct {
    int64_t searches, missed;
} GoalTally;

// Counts the record if it is a `search`.
void goal_tally_read(GoalTally *tally, const Record *record);

// Warns if most missed.
void goal_tally_tell(GoalTally tally);

typedef struct {
    Method method;
    FILE *table; // may be NULL
    int64_t images, changed, redrawn, moves, pixels, queries, stops[STOPS];
    GoalTally goals;
    int64_t gates, gates_missed; // the same, with each cell counted once for each instance
    EditCost cost;
    char *without_room, *thinned, *undrawn, *frozen; // stb_ds arrays: lists of names
} SearchReport;

SearchReport search_report_new(Method method, FILE *table);
void search_report_add(SearchReport *report, Writer *writer, const SearchResult *result);

// Tells the user the summary.
void search_report_finish(SearchReport *report);

#endif
