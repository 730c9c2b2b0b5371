#include "captive/drc/violation.h"

const char *verdict_text(Verdict verdict) {
    static const char *const TEXTS[VERDICTS] = {
        [VERDICT_LEGAL] = "legal",
        [VERDICT_FROZEN] = "cell cannot be edited",
        [VERDICT_NO_RULES] = "rules for the layer incomplete",
        [VERDICT_OFF_GRID] = "off the grid",
        [VERDICT_MARGIN] = "too near the cell's edge",
        [VERDICT_METAL_WIDTH] = "metal too narrow",
        [VERDICT_METAL_SPACE] = "metal too close",
        [VERDICT_WIDE_SPACE] = "wide metal too close",
        [VERDICT_WIDE_MARGIN] = "wide metal too near the cell's edge",
        [VERDICT_METAL_AREA] = "metal too small",
        [VERDICT_METAL_REMOVED] = "metal is never removed",
        [VERDICT_NO_SUCH_CONTACT] = "no such contact to remove",
        [VERDICT_CONTACT_SIZE] = "contact of the wrong size",
        [VERDICT_CONTACT_SPACE] = "contacts too close",
        [VERDICT_CONTACT_INSIDE] = "contact not inside active or poly",
        [VERDICT_CONTACT_TO_POLY] = "contact too close to poly",
        [VERDICT_CONTACT_ON_GATE] = "contact on a gate",
        [VERDICT_CONTACT_OVERHANG] = "contact without its metal pad",
        [VERDICT_CONNECTIVITY] = "connectivity changed",
        [VERDICT_PIN_ACCESS] = "pin left without room for a via",
        [VERDICT_CONTACTS_KEPT] = "too few contacts left on a connection",
        [VERDICT_BUDGET] = "over budget",
    };
    return TEXTS[verdict];
}
