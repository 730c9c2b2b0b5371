#include "split/features/cell_roles.h"

#include "base/random.h"

static CellRole role_of(int32_t terminal, int32_t surroundings) {
    return (CellRole)(scramble((uint64_t)(terminal + 2) << 32 | (uint32_t)surroundings) % ROLES);
}

CellRole *cell_roles(const Design *design) {
    CellRole *roles = NEW(CellRole, LENGTH(design->cells));
    foreach (fragment, design->fragments) {
        const Pin *pins = design->pins + fragment->pins.first;
        for (int32_t i = 0; i < fragment->pins.count; i++) {
            int32_t mate = fragment->pins.count == 2 ? 2 + pins[1 - i].terminal : 0;
            if (pins[i].cell != NONE) // a sum does not depend on the order of the pins
                roles[pins[i].cell] += role_of(pins[i].terminal, mate);
        }
    }
    return roles;
}

CellRole pin_role(const Design *design, const CellRole *cell_roles, int32_t pin) {
    if (pin == NONE)
        return 0;
    int32_t cell = design->pins[pin].cell;
    return role_of(design->pins[pin].terminal, cell == NONE ? 0 : cell_roles[cell]);
}
