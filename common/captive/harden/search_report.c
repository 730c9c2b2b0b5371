#include "captive/harden/search_report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

SearchReport search_report_new(Method method, FILE *table) {
    if (table)
        fputs("# cell\tvariant\tclass\tstopped\tedits\tpixels\tqueries\tmetal_um2\tcapacitance_aF\t"
              "contacts_added\tcontacts_removed\ttwin_group\tthin_connections\n",
              table);
    return (SearchReport){method, table};
}

void goal_tally_read(GoalTally *tally, const Record *record) {
    if (record_is(record, "search") && record_has(record, "missed")) {
        tally->searches++;
        tally->missed += get_flag(record, "missed");
    }
}

void goal_tally_tell(GoalTally tally) {
    if (2 * tally.missed > tally.searches)
        note("the search missed its goal for %" PRId64 " of %" PRId64
             " cells, so most of this library is not protected",
             tally.missed, tally.searches);
}

static bool had_goal(const SearchResult *result) {
    return result->stop != STOP_NO_CLASS && result->stop != STOP_EDITED_BEFORE &&
           result->instances && *result->image.class_name;
}

// In this search, and not in an earlier one.
static bool has_redrawn(const SearchResult *result) {
    return redrawing_length(result->image.edits) > result->image.earlier_edits;
}

// Keeps the list's closing NUL.
static void list_add(char **list, const char *item) {
    if (*list) {
        arrlast(*list) = ',';
        arrput(*list, ' ');
    }
    size_t size = strlen(item) + 1;
    memcpy(arraddnptr(*list, size), item, size);
}

static void write_record(Writer *writer, Method method, const SearchResult *result, EditCost cost) {
    record_begin(writer, "search");
    put_text(writer, "name", result->image.name);
    put_integer(writer, "variant", result->image.variant);
    put_text(writer, "method", METHOD_NAMES[method]);
    put_text(writer, "stopped", STOP_TEXTS[result->stop]);
    if (had_goal(result))
        put_flag(writer, "missed", result->missed);
    put_integer(writer, "edits", result->moves);
    put_integer(writer, "pixels", result->pixels);
    put_integer(writer, "queries", result->queries);
    put_flag(writer, "redrawn", redrawing_length(result->image.edits) > 0);
    put_edit_cost(writer, cost);
    if (result->stop == STOP_TWINNED)
        put_integer(writer, "twin_group", result->twin->group);
    if (has_redrawn(result))
        put_integer(writer, "thin_connections", result->thin_connections);
    record_end(writer);
}

// A picture's name may hold anything.
static void print_field(FILE *table, const char *text) {
    for (; *text; text++)
        if (strchr("\t\n\r\\", *text))
            fprintf(table, "\\x%02x", *text);
        else
            fputc(*text, table);
    fputc('\t', table);
}

static void print_line(FILE *table, const SearchResult *result, EditCost cost) {
    print_field(table, result->image.name);
    fprintf(table, "%d\t", result->image.variant);
    print_field(table, result->image.class_name);
    fprintf(table, "%s\t%d\t%" PRId64 "\t%" PRId64 "\t%.4f\t", STOP_TEXTS[result->stop],
            result->moves, result->pixels, result->queries, cost.metal_area);
    if (isnan(cost.capacitance))
        fputc('-', table);
    else
        fprintf(table, "%.1f", cost.capacitance);
    fprintf(table, "\t%d\t%d\t", cost.contacts_added, cost.contacts_removed);
    if (result->stop == STOP_TWINNED)
        fprintf(table, "%d\t", result->twin->group);
    else
        fputs("-\t", table);
    if (has_redrawn(result))
        fprintf(table, "%d\n", result->thin_connections);
    else
        fputs("-\n", table);
}

void search_report_add(SearchReport *report, Writer *writer, const SearchResult *result) {
    const Image *image = &result->image;
    EditCost cost = {0};
    if (image->edits)
        cost = edits_cost(&image->library->rules, image->cell, image->edits);
    write_record(writer, report->method, result, cost);
    if (report->table)
        print_line(report->table, result, cost);
    if (had_goal(result)) {
        report->goals.searches++;
        report->goals.missed += result->missed;
        report->gates += result->instances;
        report->gates_missed += result->missed ? result->instances : 0;
    }
    report->images++;
    report->stops[result->stop]++;
    report->queries += result->queries;
    if (result->stop == STOP_NO_ROOM)
        list_add(&report->without_room, image->name);
    if (result->stop == STOP_FROZEN)
        list_add(&report->frozen, image->name);
    report->redrawn += result->moves && redrawing_length(image->edits);
    if (result->drawer_failed)
        list_add(&report->undrawn, image->name);
    if (result->thin_connections)
        list_add(&report->thinned, image->name);
    if (result->moves == 0)
        return;
    report->changed++;
    report->moves += result->moves;
    report->pixels += result->pixels;
    report->cost.metal_area += cost.metal_area;
    report->cost.capacitance += cost.capacitance;
    report->cost.contacts_added += cost.contacts_added;
    report->cost.contacts_removed += cost.contacts_removed;
}

static void tell_stops(const SearchReport *report) {
    Arena arena = {0};
    char *stops = NULL;
    for (StopReason stop = 0; stop < STOPS; stop++)
        if (report->stops[stop])
            list_add(&stops,
                     arena_format(&arena, "%" PRId64 " %s", report->stops[stop], STOP_TEXTS[stop]));
    note("%s changed %" PRId64 " of %" PRId64 " images with %" PRId64 " queries: %s",
         METHOD_NAMES[report->method], report->changed, report->images, report->queries, stops);
    arrfree(stops);
    arena_free(&arena);
}

void search_report_finish(SearchReport *report) {
    tell_stops(report);
    double changed = (double)report->changed;
    EditCost cost = report->cost;
    if (report->changed)
        note("a changed image has on average %.1f edits of %.0f pixels in all",
             (double)report->moves / changed, (double)report->pixels / changed);
    char capacitance[64] = "an unknown capacitance";
    if (report->changed && !isnan(cost.capacitance))
        snprintf(capacitance, sizeof capacitance, "%.0f aF", cost.capacitance / changed);
    if (cost.metal_area > 0 || cost.contacts_added || cost.contacts_removed)
        note("all its edits add %.3f µm² of metal and %s, and add %.1f and remove %.1f "
             "contacts",
             cost.metal_area / changed, capacitance, cost.contacts_added / changed,
             cost.contacts_removed / changed);
    if (report->redrawn)
        note("%" PRId64 " of the changed images are redrawn", report->redrawn);
    if (report->undrawn)
        note("grown instead, as the drawer found no drawing within its limit of effort: %s",
             report->undrawn);
    if (report->without_room)
        note("passed on unchanged for lack of room: %s", report->without_room);
    if (report->frozen)
        note("passed on unchanged, for the reasons that lib2cell gave: %s", report->frozen);
    if (report->thinned)
        note("a connection keeps under half of its contacts in: %s", report->thinned);
    if (report->gates > report->goals.searches)
        note("the search met its goal for %" PRId64 " of the design's %" PRId64 " gates",
             report->gates - report->gates_missed, report->gates);
    goal_tally_tell(report->goals);
    arrfree(report->without_room);
    arrfree(report->frozen);
    arrfree(report->thinned);
    arrfree(report->undrawn);
}
