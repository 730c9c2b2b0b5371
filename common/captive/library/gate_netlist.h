// What it takes to simulate a placed design, as it travels in a stream: lib2cell writes what the
// cells compute, and rasterize --def how their instances are wired.
#ifndef FABVEIL_CAPTIVE_LIBRARY_GATE_NETLIST_H
#define FABVEIL_CAPTIVE_LIBRARY_GATE_NETLIST_H

#include "captive/library/library.h"
#include "eda/def/def.h"
#include "eda/liberty/liberty.h"
#include "record/writer.h"

typedef struct {
    const char *name, *class_name; // of a LEF macro
    float width;                   // µm
    bool is_sequential;
    const char *state, *inverse_state; // as in LibertyCell
    int32_t first_pin, pin_count;
} LogicCell;

typedef struct {
    const char *name, *function; // "" if that is unknown
    bool is_output, is_clock;
} LogicPin;

typedef struct {
    const char *name, *cell;
} GateInstance;

enum { OUTPUT_PORT = -1 };            // in place of an instance
enum { NET_HIGH = -1, NET_LOW = -2 }; // in place of a net

// A pin of an instance, or a port, on its net.
typedef struct {
    int32_t instance;
    const char *pin;
    int32_t net;
} GateConnection;

// The lists are stb_ds arrays. Empty when zeroed.
typedef struct {
    LogicCell *cells;
    LogicPin *pins;
    const char *design; // NULL if no design has come
    int32_t net_count;
    GateInstance *instances;
    GateConnection *connections;
} GateNetlist;

// The macros' signal pins and their functions; nothing without macros or without Liberty cells.
void gate_netlist_write_cells(Writer *writer, const Library *library, const Lef *lef,
                              const Liberty *liberty);
void gate_netlist_write_design(Writer *writer, const Def *def, const Lef *lef);

// Takes in the record if it is one of those. A design replaces the one before.
void gate_netlist_read(GateNetlist *netlist, const Record *record, Arena *arena);

// Fails unless every index lies within its list.
void gate_netlist_check(const GateNetlist *netlist);
void gate_netlist_free(GateNetlist *netlist);

#endif
