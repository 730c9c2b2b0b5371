#include "captive/drc/violation.h"

const char *violation_text(ViolationKind violation) {
    static const char *const TEXTS[VIOLATION_KINDS] = {
        [NO_VIOLATION] = "legal",
        [VIOLATION_FROZEN] = "cell cannot be edited",
        [VIOLATION_NO_RULES] = "rules for the layer incomplete",
        [VIOLATION_OFF_GRID] = "off the grid",
        [VIOLATION_MARGIN] = "too near the cell's edge",
        [VIOLATION_METAL_WIDTH] = "metal too narrow",
        [VIOLATION_METAL_SPACE] = "metal too close",
        [VIOLATION_WIDE_SPACE] = "wide metal too close",
        [VIOLATION_WIDE_MARGIN] = "wide metal too near the cell's edge",
        [VIOLATION_METAL_AREA] = "metal too small",
        [VIOLATION_METAL_REMOVED] = "metal removed outside a whole redrawing",
        [VIOLATION_RAIL] = "metal lost from a rail or the cell's edge",
        [VIOLATION_NO_SUCH_CONTACT] = "no such contact to remove",
        [VIOLATION_CONTACT_SIZE] = "contact of the wrong size",
        [VIOLATION_CONTACT_SPACE] = "contacts too close",
        [VIOLATION_CONTACT_INSIDE] = "contact not inside active or poly",
        [VIOLATION_CONTACT_TO_POLY] = "contact too close to poly",
        [VIOLATION_CONTACT_ENCLOSURE] = "contact not enclosed by a further layer",
        [VIOLATION_LAYER_SPACE] = "too close to another layer",
        [VIOLATION_CONTACT_ON_GATE] = "contact on a gate",
        [VIOLATION_CONTACT_OVERHANG] = "contact without its metal pad",
        [VIOLATION_LINE_END] = "contact too near the end of a wire",
        [VIOLATION_CONNECTIVITY] = "connectivity changed",
        [VIOLATION_PIN_ACCESS] = "pin left without room for a via",
        [VIOLATION_CONTACTS_KEPT] = "too few contacts left on a connection",
        [VIOLATION_BUDGET] = "over budget",
    };
    return TEXTS[violation];
}
