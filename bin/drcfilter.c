#include "captive/harden/filter.h"
#include "captive/image/image_stream.h"
#include "cli/options.h"

enum { BATCH = 32 };

static bool paper;
static EditBudget budget;

static const Option OPTIONS[] = {
    {"metal-share", "SHARE", "of a cell's area that voted squares may add",
     .real = &budget.metal_share, .most = 1},
    {"contacts-kept", "SHARE", "share of its contacts that a connection keeps in the vote",
     .real = &budget.contacts_kept, .most = 1},
    {"paper", .help = "apply only the paper's rule, whose output cannot be fabricated",
     .flag = &paper},
    {0},
};

static const Tool TOOL = {
    "drcfilter", "Keep only the edits that can be made and leave the circuit unchanged.",
    .reads = "images from advgen", .writes = "images with legal edits", OPTIONS};

static void tally_write(Writer *writer, const Image *image, const FilterTally *tally) {
    const char *reasons[VIOLATION_KINDS];
    int32_t counts[VIOLATION_KINDS];
    size_t count = 0;
    for (ViolationKind violation = 0; violation < VIOLATION_KINDS; violation++)
        if (tally->dropped[violation]) {
            reasons[count] = violation_text(violation);
            counts[count++] = tally->dropped[violation];
        }
    EditCost cost = edits_cost(&image->library->rules, image->cell, image->edits);
    record_begin(writer, "filtered");
    put_text(writer, "name", image->name);
    put_integer(writer, "variant", image->variant);
    put_integer(writer, "kept", tally->kept);
    put_texts(writer, "reasons", reasons, count);
    put_items(writer, "dropped", COLUMN_I32, counts, count);
    put_integer(writer, "pixels_changed", tally->pixels_changed);
    put_integer(writer, "pixels_outvoted", tally->pixels_outvoted);
    put_edit_cost(writer, cost);
    record_end(writer);
}

static void tally_add(FilterTally *total, const FilterTally *tally) {
    total->kept += tally->kept;
    total->pixels_changed += tally->pixels_changed;
    total->pixels_outvoted += tally->pixels_outvoted;
    for (ViolationKind violation = 0; violation < VIOLATION_KINDS; violation++)
        total->dropped[violation] += tally->dropped[violation];
}

// Whether the image is another than the search left, so that its record no longer holds.
static bool has_changed(const FilterTally *tally) {
    bool changed = tally->pixels_changed > 0;
    for (ViolationKind violation = 0; violation < VIOLATION_KINDS; violation++)
        changed |= tally->dropped[violation] > 0;
    return changed;
}

static void report(const FilterTally *total, int64_t changed, int64_t images) {
    note("kept %d %s, in %ld of %ld images", total->kept, paper ? "squares" : "edits",
         (long)changed, (long)images);
    if (total->pixels_outvoted)
        note("dropped %ld of %ld changed pixels: no majority in any window",
             (long)total->pixels_outvoted, (long)total->pixels_changed);
    for (ViolationKind violation = 0; violation < VIOLATION_KINDS; violation++)
        if (total->dropped[violation])
            note("dropped %d: %s", total->dropped[violation], violation_text(violation));
}

int main(int argc, char **argv) {
    budget = edit_budget_default();
    tool_start(&TOOL, argc, argv);
    if (paper)
        options_refuse("with --paper", "metal-share", "contacts-kept");
    ImageStream stream = {reader_open("-"), writer_open("-"),
                          .outdates = ANNOTATION_SCORE | ANNOTATION_FILTERED};
    Image images[BATCH];
    FilterTally tallies[BATCH], total = {0};
    int64_t changed = 0;
    bool shows_contacts = false;
    for (int32_t count = 0; (count = images_read(&stream, images, BATCH));) {
#pragma omp parallel for schedule(dynamic)
        for (int32_t i = 0; i < count; i++)
            tallies[i] =
                paper ? filter_image_as_paper(&images[i]) : filter_image(&images[i], budget);
        for (int32_t i = 0; i < count; i++) {
            image_write(stream.writer, &images[i]);
            image_stream_annotate(&stream, i, has_changed(&tallies[i]) ? ANNOTATION_SEARCH : 0);
            tally_write(stream.writer, &images[i], &tallies[i]);
            tally_add(&total, &tallies[i]);
            shows_contacts |= image_plane_of(&images[i], ROLE_CONTACT) >= 0;
            changed += tallies[i].kept > 0;
            image_free(&images[i]);
        }
    }
    if (!total.pixels_changed)
        options_refuse("to images without freely changed pixels", "metal-share", "contacts-kept");
    if (!shows_contacts)
        options_refuse("to images without contacts", "contacts-kept");
    report(&total, changed, stream.images_seen);
    writer_close(stream.writer);
    reader_close(stream.reader);
    image_stream_free(&stream);
}
