#include "captive/library/gate_netlist.h"

#include "captive/library/abstract.h"
#include "layout/supplies.h"
#include "record/table.h"

static const Table CELLS = TABLE(
    "logic_cells", LogicCell, MEMBER(LogicCell, name), MEMBER(LogicCell, class_name),
    MEMBER(LogicCell, width), MEMBER(LogicCell, is_sequential), MEMBER(LogicCell, state),
    MEMBER(LogicCell, inverse_state), MEMBER(LogicCell, first_pin), MEMBER(LogicCell, pin_count));
static const Table PINS =
    TABLE("logic_pins", LogicPin, MEMBER(LogicPin, name), MEMBER(LogicPin, function),
          MEMBER(LogicPin, is_output), MEMBER(LogicPin, is_clock));
static const Table INSTANCES =
    TABLE("gate_instances", GateInstance, MEMBER(GateInstance, name), MEMBER(GateInstance, cell));
static const Table CONNECTIONS =
    TABLE("gate_connections", GateConnection, MEMBER(GateConnection, instance),
          MEMBER(GateConnection, pin), MEMBER(GateConnection, net));

// A pin that a Liberty cell lacks is a supply, whatever the LEF says.
static void add_pins(LogicPin **pins, const LefMacro *macro, const LibertyCell *entry) {
    foreach (pin, macro->pins) {
        const LibertyPin *known = entry ? liberty_pin(entry, pin->name) : NULL;
        if (known)
            arrput(*pins, ((LogicPin){pin->name, known->function, known->direction == PIN_OUTPUT,
                                      known->is_clock || pin->use == USE_CLOCK}));
        else if (!entry && pin->use < USE_POWER)
            arrput(*pins, ((LogicPin){pin->name, "", pin->direction == PIN_OUTPUT,
                                      pin->use == USE_CLOCK}));
    }
}

void gate_netlist_write_cells(Writer *writer, const Library *library, const Lef *lef,
                              const Liberty *liberty) {
    if (!lef->macros || !liberty->cells)
        return;
    GateNetlist netlist = {0};
    Arena arena = {0};
    foreach (macro, lef->macros) {
        const Cell *cell = structure_of(library, lef, macro);
        const LibertyCell *entry = liberty_cell(liberty, macro->name);
        entry = entry ? entry : liberty_cell(liberty, variant_base(macro->name, &arena));
        int32_t first = LENGTH(netlist.pins);
        add_pins(&netlist.pins, macro, entry);
        arrput(netlist.cells, ((LogicCell){.name = macro->name,
                                           .class_name = cell ? cell->class_name : "",
                                           .width = (float)macro->size.x / (float)macro->units,
                                           .is_sequential = entry && entry->is_sequential,
                                           .state = entry ? entry->state : "",
                                           .inverse_state = entry ? entry->inverse_state : "",
                                           .first_pin = first,
                                           .pin_count = LENGTH(netlist.pins) - first}));
    }
    table_write(writer, &CELLS, netlist.cells, arrlenu(netlist.cells));
    table_write(writer, &PINS, netlist.pins, arrlenu(netlist.pins));
    gate_netlist_free(&netlist);
    arena_free(&arena);
}

static void add_connection(GateNetlist *netlist, const PinUse *uses, GateConnection connection) {
    if (connection.net == NOT_FOUND)
        return;
    if (uses[connection.net] >= USE_POWER)
        connection.net = uses[connection.net] == USE_POWER ? NET_HIGH : NET_LOW;
    arrput(netlist->connections, connection);
}

void gate_netlist_write_design(Writer *writer, const Def *def, const Lef *lef) {
    GateNetlist netlist = {0};
    PinUse *uses = supplies_find(def, lef);
    foreach (component, def->components) {
        const LefMacro *macro = &lef->macros[component->macro];
        for (int32_t i = 0; i < LENGTH(macro->pins); i++)
            if (macro->pins[i].use < USE_POWER)
                add_connection(&netlist, uses,
                               (GateConnection){LENGTH(netlist.instances), macro->pins[i].name,
                                                def->pin_nets[component->first_pin + i]});
        arrput(netlist.instances, ((GateInstance){component->name, macro->name}));
    }
    foreach (port, def->ports)
        if (port->direction == PIN_OUTPUT || port->direction == PIN_UNSPECIFIED)
            add_connection(&netlist, uses, (GateConnection){OUTPUT_PORT, port->name, port->net});
    record_begin(writer, "gate_netlist");
    put_text(writer, "design", def->name);
    put_integer(writer, "nets", LENGTH(def->nets));
    record_end(writer);
    table_write(writer, &INSTANCES, netlist.instances, arrlenu(netlist.instances));
    table_write(writer, &CONNECTIONS, netlist.connections, arrlenu(netlist.connections));
    gate_netlist_free(&netlist);
    free(uses);
}

void gate_netlist_read(GateNetlist *netlist, const Record *record, Arena *arena) {
    if (record_is(record, "gate_netlist")) {
        netlist->design = get_text(record, "design", arena);
        netlist->net_count = (int32_t)get_integer(record, "nets", 0, 1 << 26);
        CLEAR(netlist->instances);
        CLEAR(netlist->connections);
    }
    table_read(record, &CELLS, &netlist->cells, arena);
    table_read(record, &PINS, &netlist->pins, arena);
    table_read(record, &INSTANCES, &netlist->instances, arena);
    table_read(record, &CONNECTIONS, &netlist->connections, arena);
}

void gate_netlist_check(const GateNetlist *netlist) {
    bool is_whole = true;
    foreach (cell, netlist->cells)
        is_whole &= cell->first_pin >= 0 && cell->pin_count >= 0 &&
                    cell->pin_count <= LENGTH(netlist->pins) - cell->first_pin;
    foreach (connection, netlist->connections)
        is_whole &= connection->instance >= OUTPUT_PORT &&
                    connection->instance < LENGTH(netlist->instances) &&
                    connection->net >= NET_LOW && connection->net < netlist->net_count;
    if (!is_whole)
        fail("%s: the stream's netlist names a pin, an instance or a net that it lacks; run the "
             "pipe again from lib2cell",
             netlist->design);
}

void gate_netlist_free(GateNetlist *netlist) {
    arrfree(netlist->cells);
    arrfree(netlist->pins);
    arrfree(netlist->instances);
    arrfree(netlist->connections);
}
