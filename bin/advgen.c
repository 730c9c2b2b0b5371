#include "base/array.h"
#include "base/output.h"
#include "captive/harden/hardening.h"
#include "cli/options.h"

enum { GROW_SAMPLES = 8, PAPER_SAMPLES = 3, GROW_QUERIES = 15000, PAPER_QUERIES = 4000 };

static Hardening hardening = {{.margin = 0.2}, .random_share = 0.05, .seed = 1};
static int method = METHOD_GROW;
static const char **model_paths, *report_path;

#define SEARCH hardening.search
#define MOST(name, kind, what)                                                          \
    {                                                                                   \
        name, "N", "the most " what " in a cell", .integer = &SEARCH.budget.most[kind], \
                                                  .most = EDIT_LIMIT                    \
    }

static const Option OPTIONS[] = {
    {"method", "NAME", "how to search", .choice = &method, .choices = METHOD_NAMES},
    {"model", "FILE", "a model to fool; may be repeated", .paths = &model_paths, .letter = 'm'},
    {"report", "FILE", "write each cell's edits and their cost as a table", .path = &report_path,
     .is_output = true},
    {"def", "FILE", "a placed design, whose cell counts weight the search",
     .path = &hardening.def_path},
    {"variants", "N", "leave each cell as it is and make N different variants",
     .integer = &hardening.variants, .least = 1, .most = 64},
    {"margin", "SHARE", "stop when a wrong class wins by this share of a model's logit margin",
     .real = &SEARCH.margin, .most = 100},
    {"queries", "N",
     "the most queries for an image and model; by default 15000 for grow and 4000 for the others",
     .integer = &SEARCH.queries, .least = 1, .most = 1e9},
    {"samples", "N",
     "fabricated samples to fool at once; by default 8 for grow and 4 for the others, or 3 if "
     "upright",
     .integer = &SEARCH.samples, .least = 1, .most = 64},
    {"upright", NULL, "work against the upright orientation only, as in the paper",
     .flag = &SEARCH.upright},
    {"unconstrained", NULL, "change squares of pixels anywhere, without regard to the rules",
     .flag = &SEARCH.unconstrained},
    {"share", "SHARE", "of a cell's pixels that random changes, instead of matching a search",
     .real = &hardening.random_share, .most = 0.25},
    MOST("islands", EDIT_ISLAND, "floating islands"),
    MOST("tabs", EDIT_TAB, "tabs"),
    MOST("widenings", EDIT_GROW, "stretches of wire made wider"),
    MOST("contacts", EDIT_CONTACT, "new contacts"),
    MOST("moves", EDIT_MOVE, "contacts moved"),
    MOST("drops", EDIT_DROP, "contacts removed"),
    {"metal", "SHARE", "the most new metal, as a share of the cell's area",
     .real = &SEARCH.budget.metal_share, .most = 1},
    {"keep", "SHARE", "of its contacts that each connection keeps",
     .real = &SEARCH.budget.contacts_kept, .most = 1},
    SEED_OPTION(&hardening.seed),
    {0},
};

static const Tool TOOL = {"advgen",
                          "Edit cells so that recognisers name the wrong gate.",
                          .reads = "cell images",
                          .writes = "the same with edits, for drcfilter",
                          OPTIONS,
                          .runs_networks = true};

static const char *const BUDGETS[] = {"islands", "tabs",  "widenings", "contacts",
                                      "moves",   "drops", "metal",     "keep"};

static void refuse_budgets(const char *where) {
    for (size_t i = 0; i < COUNT_OF(BUDGETS); i++)
        options_refuse(where, BUDGETS[i]);
}

static void check_options_for_method(void) {
    Arena arena = {0};
    const char *where = arena_format(&arena, "to --method %s", METHOD_NAMES[method]);
    if (!method_asks_models(method))
        options_refuse(where, "model", "margin", "queries", "samples", "upright");
    if (method != METHOD_RANDOM)
        options_refuse(where, "share");
    if (method == METHOD_REDRAW)
        options_refuse(where, "unconstrained", "variants");
    if (method == METHOD_TWIN) {
        options_refuse(where, "unconstrained", "variants", "seed");
        refuse_budgets(where);
    }
    if (SEARCH.unconstrained)
        refuse_budgets("with --unconstrained");
    arena_free(&arena);
}

static void check_options_for_image(const Image *image) {
    if (image_plane_of(image, ROLE_METAL) < 0)
        options_refuse("to images without the metal", "islands", "tabs", "widenings");
    if (image_plane_of(image, ROLE_CONTACT) < 0)
        options_refuse("to images without the contacts", "contacts", "moves", "drops", "keep");
    if (image->variant)
        options_refuse("to images that are variants already", "variants");
}

static bool has_budget(void) {
    bool has = false;
    for (size_t i = 0; i < COUNT_OF(BUDGETS); i++)
        has |= option_given(BUDGETS[i]);
    return has;
}

static void settle_options(void) {
    if (method_asks_models(method) && !model_paths)
        fail_usage("--method %s needs a model to fool; give -m FILE", METHOD_NAMES[method]);
    check_options_for_method();
    hardening.check_options = check_options_for_image;
    hardening.matches_search = method == METHOD_RANDOM && !option_given("share");
    SEARCH.method = method;
    SEARCH.only_adds = SEARCH.unconstrained || has_budget();
    bool grows = method == METHOD_GROW || method == METHOD_REDRAW;
    if (!SEARCH.queries)
        SEARCH.queries = grows ? GROW_QUERIES : PAPER_QUERIES;
    if (!SEARCH.samples)
        SEARCH.samples = grows ? GROW_SAMPLES : SEARCH.upright ? PAPER_SAMPLES : MIRRORINGS;
}

int main(int argc, char **argv) {
    SEARCH.budget = edit_budget_default();
    tool_start(&TOOL, argc, argv);
    settle_options();
    foreach (path, model_paths)
        arrput(SEARCH.models, recogniser_new(model_read(reader_open(*path))));
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    hardening.report = report_path ? output_open(report_path) : NULL;
    harden_stream(reader, writer, &hardening);
    output_commit();
    writer_close(writer);
    reader_close(reader);
    foreach (recogniser, SEARCH.models) {
        Model *model = (*recogniser)->model;
        recogniser_free(*recogniser);
        model_free(model);
    }
    arrfree(SEARCH.models);
    return 0;
}
