#include "captive/harden/redraw.h"

#include "base/array.h"

Role layer_to_hide(Method method, const Image *image) {
    const Rules *rules = &image->library->rules;
    if (rules_lack(rules, ROLE_CONTACT))
        fail("--method %s moves contacts, and %s", METHOD_NAMES[method],
             rules_lack_text(rules, ROLE_CONTACT, &(Arena){0}));
    bool shows_contacts = image_plane_of(image, ROLE_CONTACT) >= 0;
    return image_plane_of(image, ROLE_METAL) < 0 || (method == METHOD_TWIN && shows_contacts)
               ? ROLE_CONTACT
               : ROLE_METAL;
}

static void require_unedited(const Image *image) {
    if (image->edits)
        fail("redrawing %s would lose the edits that it has; put advgen --method twin or redraw "
             "before any other advgen",
             image->name);
}

static Image image_redrawn(const Image *image, const Edit *redrawing) {
    Image redrawn = image_copy(image);
    redrawn.edits = edits_copy(redrawing);
    redrawn.stage = IMAGE_PROPOSED;
    image_draw(&redrawn);
    return redrawn;
}

SearchResult search_twin(const Twin *twin, const Image *image, Role layer) {
    require_unedited(image);
    SearchResult result = {image_redrawn(image, twin->edits), LENGTH(twin->edits),
                           .stop = STOP_TWINNED, .thin_connections = twin->thin_connections};
    result.image.twinned = true;
    result.image.shares_metal = layer == ROLE_METAL;
    return result;
}

static SearchResult grow(const SearchSettings *settings, const Judges *judges, const Image *image,
                         double effort, Random random) {
    SearchSettings growing = *settings;
    growing.method = METHOD_GROW;
    growing.models = judges->all;
    growing.budget.is_wire_wide = settings->method == METHOD_REDRAW;
    return search_image(&growing, image, effort, random);
}

// Returns false if the drawer finds no drawing.
static bool redraw_and_grow(const SearchSettings *settings, const Judges *judges,
                            const Image *image, double effort, Random random,
                            SearchResult *result) {
    DrawRequest request = {image->library,
                           layer_to_hide(settings->method, image),
                           1,
                           {image->cell},
                           .keeps_pins = settings->method != METHOD_REDRAW};
    CellDrawer *drawer = drawer_new(&request);
    if (!drawer)
        return false;
    Drawing drawing = draw_as_decoy(drawer, &request, judges);
    Image redrawn = image_redrawn(image, drawing.edits[0]);
    *result = grow(settings, judges, &redrawn, effort, random);
    result->moves += LENGTH(redrawn.edits);
    result->thin_connections = drawing.thin_connections[0];
    if (result->stop == STOP_MISREAD)
        result->stop = STOP_FOOLED;
    if (result->stop == STOP_NO_ROOM)
        result->stop = STOP_NO_MORE_ROOM;
    image_free(&redrawn);
    drawing_free(&drawing);
    drawer_free(drawer);
    return true;
}

SearchResult search_redrawn(const SearchSettings *settings, const Judges *judges,
                            const Image *image, double effort, Random random) {
    if (redrawing_length(image->edits))
        return grow(settings, judges, image, effort, random);
    require_unedited(image);
    SearchResult result = {0};
    if (!redraw_and_grow(settings, judges, image, effort, random, &result)) {
        result = grow(settings, judges, image, effort, random);
        result.drawer_failed = true;
    }
    return result;
}

SearchResult search_keeping_pins(const SearchSettings *settings, const Judges *judges,
                                 const Image *image, double effort, Random random) {
    SearchResult grown = grow(settings, judges, image, effort, random), redrawn = {0};
    if (!grown.missed || image->edits || image_plane_of(image, ROLE_METAL) < 0 ||
        rules_lack(&image->library->rules, ROLE_CONTACT) ||
        !redraw_and_grow(settings, judges, image, effort, random, &redrawn))
        return grown;
    grown.queries = redrawn.queries += grown.queries;
    image_free(redrawn.missed ? &redrawn.image : &grown.image);
    return redrawn.missed ? grown : redrawn;
}
