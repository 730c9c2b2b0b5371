#include "captive/harden/decoy.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "captive/draw/likeness.h"
#include "geom/cover.h"

enum { MOST_DECOYS = 24, DECOY_EFFORT = 4000000 }; // decoys times the square of drawer_size()
static const double CLEAR_MISREADING = 0.3;        // of a judge's logit margin

static Image image_like(const Image *example, const Cell *cell) {
    return image_of_cell(example->library, cell, example->layers, example->planes->width,
                         example->planes->height, example->pixel);
}

// A stream may hold images of the small cells alone.
static bool fits_image(const Image *example, const Cell *cell) {
    Rect extent = cell->outline;
    foreach (shape, cell->shapes)
        if (image_plane_of_layer(example, shape->layer) >= 0)
            extent = rect_hull(extent, shape->rect);
    Point centre = rect_centre(cell->outline);
    Rect frame =
        rect_stretched(rect_between(centre, centre), example->planes->width * example->pixel / 2,
                       example->planes->height * example->pixel / 2);
    return !*cell->frozen && rect_holds(frame, extent);
}

// By how much the class leads all others.
static double lead_of(const Recogniser *judge, const Image *image, int32_t truth) {
    int32_t places[IMAGE_PLANE_LIMIT];
    Bitmap planes[IMAGE_PLANE_LIMIT];
    recogniser_find_planes(judge, image, places);
    for (int32_t i = 0; i < judge->shape.planes; i++)
        planes[i] = image->planes[places[i]];
    float *logits = NEW(float, judge->shape.classes), rival = -INFINITY;
    recognise(judge, planes, logits);
    for (int32_t k = 0; k < judge->shape.classes; k++)
        rival = k == truth ? rival : fmaxf(rival, logits[k]);
    double lead = logits[truth] - rival;
    free(logits);
    return lead;
}

static Recogniser *stock_templates(const Recogniser *model, const Image *example) {
    Recogniser *stock = recogniser_new(recogniser_model_new(
        TEMPLATE_RECOGNISER, example, model->classes, model->shape.classes, 0));
    Image *images = NULL;
    foreach (cell, example->library->cells)
        if (recogniser_class(stock, cell->class_name) >= 0 && fits_image(example, cell))
            arrput(images, image_like(example, cell));
    foreach (image, images)
        templates_learn(&stock->templates, recogniser_class(stock, image->class_name),
                        (const Bitmap *[]){image->planes}, 1);
    double leads = 0;
    foreach (image, images) {
        leads += lead_of(stock, image, recogniser_class(stock, image->class_name));
        image_free(image);
    }
    stock->logit_margin = (float)fmax(1, leads / MAX(1, LENGTH(images)));
    arrfree(images);
    return stock;
}

Judges judges_new(Recogniser *const *models, const Image *example, bool adds_templates) {
    Judges judges = {.example = image_copy(example)};
    foreach (model, models) {
        arrput(judges.all, *model);
        adds_templates &= !(*model)->matches_templates;
    }
    if (adds_templates)
        arrput(judges.all, judges.stock = stock_templates(models[0], example));
    return judges;
}

void judges_free(Judges *judges) {
    if (judges->stock) {
        Model *model = judges->stock->model;
        recogniser_free(judges->stock);
        model_free(model);
    }
    arrfree(judges->all);
    image_free(&judges->example);
}

typedef struct {
    Rect *pattern;  // stb_ds array
    int32_t misfit; // how much its width differs
    double likeness;
    int32_t order;
} Decoy;

static int compare_decoys(const void *a, const void *b) {
    const Decoy *first = a, *second = b;
    int order = COMPARE(first->misfit, second->misfit);
    order = order ? order : COMPARE(second->likeness, first->likeness);
    return order ? order : COMPARE(first->order, second->order);
}

static bool may_be_decoy(const Cell *cell, const DrawRequest *request, const Judges *judges) {
    Rect outline = request->cells[0]->outline;
    bool may = recogniser_class(judges->all[0], cell->class_name) >= 0 && !*cell->frozen &&
               cell->outline.y1 - cell->outline.y0 == outline.y1 - outline.y0;
    for (int32_t i = 0; i < request->count; i++)
        may &= strcmp(cell->class_name, request->cells[i]->class_name) != 0;
    return may;
}

// The nearest widths come first, and of those the cells whose gates lie most like these: their
// metal leaves room for the same contacts.
static Decoy *decoys_for(const DrawRequest *request, const Judges *judges) {
    const int32_t *layer_of = request->library->rules.layer_of;
    Rect outline = request->cells[0]->outline;
    Rect *gates =
        layer_centred(request->cells[0], layer_of[ROLE_POLY], request->mirrored[0], outline);
    Decoy *decoys = NULL;
    foreach (cell, request->library->cells)
        for (int mirrored = 0; mirrored < 2 && may_be_decoy(cell, request, judges); mirrored++) {
            Rect *poly = layer_centred(cell, layer_of[ROLE_POLY], mirrored, outline);
            Decoy decoy = {layer_centred(cell, layer_of[request->layer], mirrored, outline),
                           abs(cell->outline.x1 - cell->outline.x0 - (outline.x1 - outline.x0)),
                           likeness(gates, poly), LENGTH(decoys)};
            arrput(decoys, decoy);
            arrfree(poly);
        }
    arrfree(gates);
    SORT(decoys, compare_decoys);
    return decoys;
}

// How far the judges are from clear misreadings, summed over the cells and their orientations.
static double recognition_of(const Drawing *drawing, const DrawRequest *request,
                             const Judges *judges) {
    double sum = 0;
    for (int32_t i = 0; i < request->count; i++) {
        int32_t truth = recogniser_class(judges->all[0], request->cells[i]->class_name);
        Image image = image_like(&judges->example, request->cells[i]);
        image.edits = edits_copy(drawing->edits[i]);
        for (Mirroring mirroring = UPRIGHT; mirroring < MIRRORINGS && truth >= 0; mirroring++) {
            image_draw(&image);
            image_mirror(&image, mirroring);
            foreach (judge, judges->all)
                sum +=
                    CLEAR_MISREADING + fmax(lead_of(*judge, &image, truth) / (*judge)->logit_margin,
                                            -CLEAR_MISREADING);
        }
        image_free(&image);
    }
    return sum;
}

Drawing draw_as_decoy(const CellDrawer *drawer, const DrawRequest *request, const Judges *judges) {
    Decoy *decoys = decoys_for(request, judges);
    int32_t tries =
        MIN(MOST_DECOYS, MAX(1, DECOY_EFFORT / drawer_size(drawer) / drawer_size(drawer)));
    Drawing best = drawer_draw(drawer, decoys ? decoys->pattern : NULL);
    double least = recognition_of(&best, request, judges);
    for (int32_t i = 1; i < MIN(tries, LENGTH(decoys)) && least > 0; i++) {
        Drawing drawing = drawer_draw(drawer, decoys[i].pattern);
        double recognition = recognition_of(&drawing, request, judges);
        drawing_free(recognition < least ? &best : &drawing);
        best = recognition < least ? drawing : best;
        least = fmin(least, recognition);
    }
    foreach (decoy, decoys)
        arrfree(decoy->pattern);
    arrfree(decoys);
    return best;
}
