// Names from a LEF or DEF as Verilog's identifiers and buses.
#ifndef FABVEIL_EDA_VERILOG_H
#define FABVEIL_EDA_VERILOG_H

#include "base/array.h"
#include "eda/names.h"
#include "eda/text.h"

// The identifiers that are taken. Empty when zeroed.
typedef struct {
    Names taken;
    Arena arena;
} VerilogScope;

// Undoes DEF's backslashes and escapes the result if Verilog needs that. The scope holds the text.
const char *verilog_identifier(VerilogScope *scope, const char *name);

// Likewise, but with a number added if the scope has given this identifier before.
const char *verilog_declare(VerilogScope *scope, const char *name);

void verilog_scope_free(VerilogScope *scope);

typedef struct {
    const char *name;
    PinDirection direction;
    int32_t index; // the caller's own
} VerilogPin;

typedef struct {
    const char *identifier;
    PinDirection direction;
    bool is_bus;
    int32_t high, low;
    int32_t *pins; // the indices of bits `high` down to `low`; NOT_FOUND for a gap
} VerilogPort;

// Declares pins as ports, in order of name. Pins named NAME[n] or NAME<n> make a bus if they go one
// way and no other pin is called NAME. Returns an stb_ds array; the scope holds all else.
VerilogPort *verilog_ports(VerilogScope *scope, const VerilogPin *pins, int32_t count);

#endif
