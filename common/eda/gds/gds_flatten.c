#include "eda/gds/gds_flatten.h"

#include <complex.h>
#include <math.h>

enum { ROUND_ENDS = 1, SQUARE_ENDS = 2, CUSTOM_ENDS = 4, ARC_CORNERS = 16 };

// Points are complex numbers here, so that a product turns and scales them.
typedef double complex Vector;

typedef struct {
    bool mirrored; // in the x axis, first
    Vector turn, shift;
} Placement;

typedef struct {
    const Gds *gds;
    GdsVisitor *visit;
    void *context;
    Point *corners; // stb_ds array: the polygon being built
} Walk;

static Vector placed(Placement placement, Vector point) {
    return (placement.mirrored ? conj(point) : point) * placement.turn + placement.shift;
}

static Vector point_of(const Walk *walk, const GdsElement *element, int32_t index) {
    Point point = walk->gds->points[element->first_point + index];
    return point.x + (double)point.y * I;
}

static int32_t coordinate(double value) {
    return (int32_t)fmax(-GDS_FLAT_REACH, fmin(GDS_FLAT_REACH, round(value)));
}

static void add_corner(Walk *walk, Placement placement, Vector corner) {
    corner = placed(placement, corner);
    arrput(walk->corners, ((Point){coordinate(creal(corner)), coordinate(cimag(corner))}));
}

static void hand_over(Walk *walk, const GdsElement *leaf) {
    walk->visit(leaf, walk->corners, LENGTH(walk->corners), walk->context);
    arrdeln(walk->corners, 0, arrlenu(walk->corners));
}

typedef struct {
    Walk *walk;
    const GdsElement *element;
    Placement placement;
    double half_width;
} Pen;

static void draw(const Pen *pen, const Vector *corners, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_corner(pen->walk, pen->placement, corners[i]);
    hand_over(pen->walk, pen->element);
}

static Vector heading(Vector from, Vector to) {
    return from == to ? 1 : (to - from) / cabs(to - from);
}

static void draw_stroke(const Pen *pen, Vector from, Vector to, Vector along) {
    Vector left = along * I * pen->half_width;
    draw(pen, (Vector[]){from + left, from - left, to - left, to + left}, 4);
}

// Fills the outside of a bend: a mitre, cut off square where the bend is over a right angle.
static void draw_bend(const Pen *pen, Vector at, Vector in, Vector out) {
    double angle = carg(out / in);
    if (angle == 0)
        return;
    Vector outward = (angle > 0 ? -I : I) * pen->half_width;
    double reach = pen->half_width * (fabs(angle) < M_PI_2 ? tan(fabs(angle) / 2) : 1);
    Vector before = at + in * outward, after = at + out * outward;
    draw(pen, (Vector[]){at, before, before + in * reach, after - out * reach, after}, 5);
}

static void draw_round_end(const Pen *pen, Vector at, Vector along) {
    Vector corners[ARC_CORNERS + 1];
    for (int i = 0; i <= ARC_CORNERS; i++)
        corners[i] =
            at + along * pen->half_width * cexp(I * M_PI * ((double)i / ARC_CORNERS - 0.5));
    draw(pen, corners, COUNT_OF(corners));
}

static double extension(const Pen *pen, int end) {
    if (pen->element->path_type == CUSTOM_ENDS)
        return pen->element->extension[end];
    return pen->element->path_type == SQUARE_ENDS ? pen->half_width : 0;
}

// The path's points without repeats; one point is doubled.
static Vector *spine_of(const Walk *walk, const GdsElement *element) {
    Vector *spine = NULL;
    for (int32_t i = 0; i < element->point_count; i++)
        if (i == 0 || point_of(walk, element, i) != point_of(walk, element, i - 1))
            arrput(spine, point_of(walk, element, i));
    if (LENGTH(spine) == 1)
        arrput(spine, point_of(walk, element, 0));
    return spine;
}

static void draw_path(Walk *walk, const GdsElement *element, Placement placement) {
    // A negative width is absolute: no magnification changes it.
    double width = element->width < 0 ? element->width / -cabs(placement.turn) : element->width;
    Pen pen = {walk, element, placement, width / 2};
    Vector *spine = spine_of(walk, element);
    int32_t last = LENGTH(spine) - 1;
    for (int32_t i = 0; i < last; i++) {
        Vector along = heading(spine[i], spine[i + 1]);
        draw_stroke(&pen, spine[i] - along * (i == 0 ? extension(&pen, 0) : 0),
                    spine[i + 1] + along * (i + 1 == last ? extension(&pen, 1) : 0), along);
        if (i > 0)
            draw_bend(&pen, spine[i], heading(spine[i - 1], spine[i]), along);
    }
    if (element->path_type == ROUND_ENDS) {
        draw_round_end(&pen, spine[0], -heading(spine[0], spine[1]));
        draw_round_end(&pen, spine[last], heading(spine[last - 1], spine[last]));
    }
    arrfree(spine);
}

// Exact for right angles.
static Vector rotation(double degrees) {
    Vector turn = cexp(I * degrees * M_PI / 180);
    return fmod(degrees, 90) == 0 ? round(creal(turn)) + round(cimag(turn)) * I : turn;
}

static Vector turn_within(Placement outer, const GdsElement *reference) {
    Vector own = rotation(reference->degrees);
    double scale = cabs(outer.turn);
    Vector direction = reference->is_angle_absolute
                           ? own
                           : heading(0, outer.turn) * (outer.mirrored ? conj(own) : own);
    return direction * reference->magnification *
           (reference->is_magnification_absolute ? 1 : scale);
}

static void flatten(Walk *walk, const GdsElement *element, Placement placement);

static void place_copies(Walk *walk, const GdsElement *element, Placement outer) {
    const GdsElement *inner = walk->gds->structures[element->structure].elements;
    Placement placement = {outer.mirrored != element->mirrored, turn_within(outer, element), 0};
    bool array = element->kind == GDS_AREF;
    int32_t columns = array ? MAX(1, element->columns) : 1,
            rows = array ? MAX(1, element->rows) : 1;
    Vector origin = point_of(walk, element, 0);
    Vector across = array ? point_of(walk, element, 1) - origin : 0;
    Vector up = array ? point_of(walk, element, 2) - origin : 0;
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < columns; column++) {
            Vector at = origin + across * column / columns + up * row / rows;
            placement.shift = placed(outer, round(creal(at)) + round(cimag(at)) * I);
            for (int32_t i = 0; i < LENGTH(inner); i++)
                flatten(walk, &inner[i], placement);
        }
}

static void flatten(Walk *walk, const GdsElement *element, Placement placement) {
    if (element->structure != GDS_UNDEFINED) {
        place_copies(walk, element, placement);
    } else if (element->kind == GDS_PATH) {
        if (element->width)
            draw_path(walk, element, placement);
    } else if (element->kind != GDS_NODE && !gds_is_reference(element)) {
        for (int32_t i = 0; i < element->point_count; i++)
            add_corner(walk, placement, point_of(walk, element, i));
        hand_over(walk, element);
    }
}

void gds_flatten(const Gds *gds, const GdsElement *element, GdsVisitor *visit, void *context) {
    Walk walk = {gds, visit, context, NULL};
    flatten(&walk, element, (Placement){.turn = 1});
    arrfree(walk.corners);
}
