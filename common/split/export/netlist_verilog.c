#include "split/design/cell_connections.h"
#include "split/export/netlist.h"

enum { WIDEST_BUS = 1 << 16 }; // the longest vector that every Verilog tool must take

typedef struct {
    FILE *file;
    const Design *design;
    VerilogScope scope;
    CellConnections connections;
    int32_t *drivers;       // for each fragment
    const char **port_bits; // for each pin that is a port
    const char **nets;      // for each fragment that stands for a net
    const char **instances; // for each cell
} Module;

typedef struct {
    VerilogScope scope;
    VerilogPort *ports; // indices count from the master's first terminal, in order of connection
} Interface;

static PinDirection direction_of(bool is_inout, bool is_input) {
    if (is_inout)
        return PIN_INOUT;
    return is_input ? PIN_INPUT : PIN_OUTPUT;
}

static const char **net_of(const Module *module, int32_t fragment) {
    int32_t driver = module->drivers[fragment];
    return &module->nets[driver == NONE ? fragment : driver];
}

static void write_port(Module *module, const VerilogPort *port) {
    static const char *const DIRECTIONS[] = {
        [PIN_INPUT] = "input", [PIN_OUTPUT] = "output", [PIN_INOUT] = "inout"};
    fprintf(module->file, "\n  %s ", DIRECTIONS[port->direction]);
    if (port->is_bus)
        fprintf(module->file, "[%d:%d] ", port->high, port->low);
    fputs(port->identifier, module->file);
    for (int32_t bit = port->high; bit >= port->low; bit--) {
        int32_t pin = port->pins[port->high - bit];
        if (pin == NOT_FOUND)
            continue;
        module->port_bits[pin] =
            port->is_bus ? arena_format(&module->scope.arena, "%s[%d]", port->identifier, bit)
                         : port->identifier;
        const char **net = net_of(module, module->design->pins[pin].fragment);
        if (!*net && port->direction != PIN_OUTPUT)
            *net = module->port_bits[pin];
    }
}

static void write_header(Module *module, const char *name) {
    const Design *design = module->design;
    VerilogPin *pins = NULL;
    foreach (pin, design->pins)
        if (pin->cell == NONE)
            arrput(pins, ((VerilogPin){pin->port_name, direction_of(pin->is_inout, pin->drives),
                                       (int32_t)(pin - design->pins)}));
    VerilogPort *ports = verilog_ports(&module->scope, pins, LENGTH(pins));
    fprintf(module->file, "module %s (", name);
    foreach (port, ports) {
        fputs(port == ports ? "" : ",", module->file);
        write_port(module, port);
    }
    fputs("\n);\n", module->file);
    arrfree(ports);
    arrfree(pins);
}

static const char *declare_wire(Module *module, const char *name) {
    const char *identifier = verilog_declare(&module->scope, name);
    fprintf(module->file, "  wire %s;\n", identifier);
    return identifier;
}

// A net that no input names is named after the fragment that drives it.
static void write_nets(Module *module) {
    const Design *design = module->design;
    foreach (pin, design->pins) {
        const char **net = net_of(module, pin->fragment);
        if (!*net)
            *net = declare_wire(module,
                                arena_format(&module->scope.arena, "f%td", net - module->nets));
    }
    foreach (pin, design->pins) {
        const char *port = module->port_bits[pin - design->pins];
        const char *net = *net_of(module, pin->fragment);
        if (port && port != net)
            fprintf(module->file, "  assign %s = %s;\n", pin->drives ? net : port,
                    pin->drives ? port : net);
    }
}

// A concatenation meets a bus by position, so it must list all the bits that the cell declares, in
// their order. A declaration that lacks one of the LEF's bits is of some other cell.
static void follow_declaration(VerilogPort *port, const Terminal *bit, Arena *arena) {
    int32_t from = bit->bus_from, to = bit->bus_to, low = MIN(from, to), high = MAX(from, to);
    if (port->low < low || port->high > high || (int64_t)high - low >= WIDEST_BUS)
        return;
    int32_t *pins = ARENA_NEW(arena, int32_t, (size_t)(high - low) + 1);
    for (int32_t i = 0; i <= high - low; i++) {
        int32_t number = from < to ? from + i : from - i;
        bool exists = port->low <= number && number <= port->high;
        pins[i] = exists ? port->pins[port->high - number] : NOT_FOUND;
    }
    port->pins = pins;
    port->high = high;
    port->low = low;
}

static Interface interface_of(const Design *design, const Master *master) {
    VerilogPin *pins = NULL;
    for (int32_t i = 0; i < master->terminal_count; i++) {
        const Terminal *terminal = &design->terminals[master->first_terminal + i];
        arrput(pins, ((VerilogPin){terminal->name,
                                   direction_of(terminal->is_inout, !terminal->is_output), i}));
    }
    Interface interface = {0};
    interface.ports = verilog_ports(&interface.scope, pins, LENGTH(pins));
    foreach (port, interface.ports)
        if (port->is_bus)
            follow_declaration(port, &design->terminals[master->first_terminal + port->pins[0]],
                               &interface.scope.arena);
    arrfree(pins);
    return interface;
}

// NULL for a terminal that is not connected.
static const char *signal_at(const Module *module, int32_t cell, int32_t terminal) {
    int32_t fragment =
        terminal == NOT_FOUND
            ? TERMINAL_OPEN
            : module->connections.fragments[module->connections.first[cell] + terminal];
    if (fragment >= 0)
        return *net_of(module, fragment);
    if (fragment == TERMINAL_OPEN)
        return NULL;
    return fragment == TERMINAL_HIGH ? "1'b1" : "1'b0";
}

// The signal on each bit of each port, in order. A bus has no way to leave one bit out.
static const char **signals_of(Module *module, int32_t cell, const VerilogPort *ports) {
    const char **signals = NULL;
    foreach (port, ports)
        for (int32_t i = 0; i <= port->high - port->low; i++) {
            const char *signal = signal_at(module, cell, port->pins[i]);
            arrput(signals, signal || !port->is_bus ? signal : declare_wire(module, "unused"));
        }
    return signals;
}

static void write_cell(Module *module, int32_t cell, const VerilogPort *ports) {
    const Design *design = module->design;
    FILE *file = module->file;
    const char **signals = signals_of(module, cell, ports);
    fprintf(file, "  %s %s (",
            verilog_identifier(&module->scope, design->masters[design->cells[cell].master].name),
            module->instances[cell]);
    int32_t next = 0;
    foreach (port, ports) {
        fprintf(file, "%s.%s(%s", port == ports ? "" : ", ", port->identifier,
                port->is_bus ? "{" : "");
        for (int32_t i = 0; i <= port->high - port->low; i++, next++)
            fprintf(file, "%s%s", i ? ", " : "", signals[next] ? signals[next] : "");
        fputs(port->is_bus ? "})" : ")", file);
    }
    fputs(");\n", file);
    arrfree(signals);
}

// A cell with no signal on any terminal, such as a filler, is left out.
static bool is_in_netlist(const Module *module, int32_t cell) {
    const Design *design = module->design;
    const Master *master = &design->masters[design->cells[cell].master];
    for (int32_t i = 0; i < master->terminal_count; i++)
        if (module->connections.fragments[module->connections.first[cell] + i] >= 0)
            return true;
    return false;
}

static void write_cells(Module *module) {
    const Design *design = module->design;
    Interface *interfaces = NULL;
    foreach (master, design->masters)
        arrput(interfaces, interface_of(design, master));
    for (int32_t cell = 0; cell < LENGTH(design->cells); cell++)
        if (module->instances[cell])
            write_cell(module, cell, interfaces[design->cells[cell].master].ports);
    foreach (interface, interfaces) {
        verilog_scope_free(&interface->scope);
        arrfree(interface->ports);
    }
    arrfree(interfaces);
}

void netlist_write_verilog(FILE *file, const Design *design, const Connection *choices,
                           const TieKey *ties, VerilogScope *modules) {
    Module module = {file, design, .connections = cell_connections_new(design),
                     .drivers = choices_drivers(design, choices)};
    Arena *arena = &module.scope.arena;
    module.port_bits = ARENA_NEW(arena, const char *, arrlenu(design->pins));
    module.nets = ARENA_NEW(arena, const char *, arrlenu(design->fragments));
    module.instances = ARENA_NEW(arena, const char *, arrlenu(design->cells));
    foreach (tie, ties) {
        module.drivers[tie->fragment] = NONE;
        module.nets[tie->fragment] = tie->is_ground ? "1'b0" : "1'b1";
    }
    // Ports, instances and wires share one scope, and have the right to a name in that order.
    write_header(&module, verilog_declare(modules, design->name));
    for (int32_t cell = 0; cell < LENGTH(design->cells); cell++)
        if (is_in_netlist(&module, cell))
            module.instances[cell] = verilog_declare(&module.scope, design->cells[cell].name);
    write_nets(&module);
    write_cells(&module);
    fputs("endmodule\n", file);
    verilog_scope_free(&module.scope);
    cell_connections_free(&module.connections);
    free(module.drivers);
}
