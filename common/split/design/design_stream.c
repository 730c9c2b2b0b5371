#include "split/design/design_stream.h"

#include <string.h>

#include "record/table.h"
#include "split/design/design_check.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define POINT(Row, point) MEMBER(Row, point.x), MEMBER(Row, point.y)
#define RECT(Row, rect) \
    MEMBER(Row, rect.x0), MEMBER(Row, rect.y0), MEMBER(Row, rect.x1), MEMBER(Row, rect.y1)
#define SPAN(Row, span) MEMBER(Row, span.first), MEMBER(Row, span.count)
// NOLINTEND(bugprone-macro-parentheses)
#define VIA_MEMBERS POINT(Via, at), MEMBER(Via, layer), MEMBER(Via, kind)

// A table, and where a Design or an AnswerKey keeps its array.
typedef struct {
    size_t offset;
    Table table;
    bool is_optional;
} List;

#define LIST(list, Row, ...) \
    { offsetof(Design, list), TABLE(#list, Row, __VA_ARGS__) }

static const List DESIGN_LISTS[] = {
    LIST(layers, RoutingLayer, MEMBER(RoutingLayer, name), MEMBER(RoutingLayer, pitch),
         MEMBER(RoutingLayer, width), MEMBER(RoutingLayer, horizontal),
         MEMBER(RoutingLayer, cut_name), MEMBER(RoutingLayer, cut_width)),
    LIST(masters, Master, MEMBER(Master, name), MEMBER(Master, width), MEMBER(Master, height),
         MEMBER(Master, first_terminal), MEMBER(Master, terminal_count), MEMBER(Master, sequential),
         MEMBER(Master, state), MEMBER(Master, inverse_state)),
    LIST(terminals, Terminal, MEMBER(Terminal, name), MEMBER(Terminal, function),
         MEMBER(Terminal, three_state), MEMBER(Terminal, is_output), MEMBER(Terminal, is_inout),
         MEMBER(Terminal, is_clock), MEMBER(Terminal, capacitance), MEMBER(Terminal, max_load),
         MEMBER(Terminal, delay), MEMBER(Terminal, resistance), SPAN(Terminal, shapes),
         OPTIONAL_MEMBER(Terminal, bus_from), OPTIONAL_MEMBER(Terminal, bus_to)),
    LIST(cells, Instance, MEMBER(Instance, name), MEMBER(Instance, master), RECT(Instance, box),
         MEMBER(Instance, orientation)),
    LIST(pins, Pin, MEMBER(Pin, port_name), MEMBER(Pin, cell), MEMBER(Pin, terminal),
         MEMBER(Pin, fragment), RECT(Pin, box), MEMBER(Pin, drives), MEMBER(Pin, is_inout),
         SPAN(Pin, shapes)),
    LIST(fragments, Fragment, MEMBER(Fragment, kind), SPAN(Fragment, pins), SPAN(Fragment, wires),
         SPAN(Fragment, vias), SPAN(Fragment, virtual_pins), SPAN(Fragment, patches)),
    LIST(wires, Wire, RECT(Wire, line), MEMBER(Wire, width), MEMBER(Wire, layer),
         MEMBER(Wire, reach_low), MEMBER(Wire, reach_high)),
    LIST(vias, Via, VIA_MEMBERS),
    LIST(virtual_pins, VirtualPin, POINT(VirtualPin, at), RECT(VirtualPin, pad),
         MEMBER(VirtualPin, fragment), MEMBER(VirtualPin, is_port)),
    LIST(via_kinds, ViaKind, SPAN(ViaKind, shapes)),
    LIST(patches, Patch, RECT(Patch, rect), MEMBER(Patch, layer), MEMBER(Patch, is_cut)),
    LIST(supplies, Supply, MEMBER(Supply, name), MEMBER(Supply, port_name),
         MEMBER(Supply, is_ground), SPAN(Supply, port_shapes), SPAN(Supply, patches),
         SPAN(Supply, vias)),
    LIST(supply_vias, Via, VIA_MEMBERS),
    LIST(ties, Tie, MEMBER(Tie, cell), MEMBER(Tie, terminal), MEMBER(Tie, supply)),
    {offsetof(Design, supply_pins),
     TABLE("supply_pins", SupplyPin, MEMBER(SupplyPin, master), MEMBER(SupplyPin, is_ground),
           SPAN(SupplyPin, shapes)),
     .is_optional = true},
};

static const List KEY_LISTS[] = {
    {offsetof(AnswerKey, fragments),
     TABLE("fragment_keys", FragmentKey, MEMBER(FragmentKey, net), MEMBER(FragmentKey, source))},
    {offsetof(AnswerKey, virtual_pins),
     TABLE("virtual_pin_keys", VirtualPinKey, MEMBER(VirtualPinKey, piece))},
    {offsetof(AnswerKey, ties),
     TABLE("tie_keys", TieKey, MEMBER(TieKey, fragment), MEMBER(TieKey, is_ground))},
    {offsetof(AnswerKey, nets),
     TABLE("net_keys", NetKey, MEMBER(NetKey, net), MEMBER(NetKey, name))},
};

static char *rows_of(const void *owner, const List *list) {
    char *rows = NULL;
    memcpy(&rows, (const char *)owner + list->offset, sizeof rows);
    return rows;
}

static void write_lists(Writer *writer, const void *owner, const List *lists, size_t count) {
    for (const List *list = lists; list < lists + count; list++) {
        char *rows = rows_of(owner, list);
        table_write(writer, &list->table, rows, arrlenu(rows));
    }
}

// Returns which list the record belongs to, or NONE.
static int read_list(const Record *record, void *owner, const List *lists, size_t count,
                     Arena *arena) {
    for (const List *list = lists; list < lists + count; list++)
        if (table_read(record, &list->table, (char *)owner + list->offset, arena))
            return (int)(list - lists);
    return NONE;
}

void design_write(Writer *writer, const Design *design) {
    record_begin(writer, "design");
    put_text(writer, "name", design->name);
    put_text(writer, "fingerprint", design->fingerprint ? design->fingerprint : "");
    put_integer(writer, "units", design->units);
    put_integer(writer, "file_units", design->file_units ? design->file_units : design->units);
    if (design->lef_units)
        put_integer(writer, "lef_units", design->lef_units);
    put_flag(writer, "is_estimate", design->is_estimate);
    put_items(writer, "die", COLUMN_I32, &design->die, 4);
    put_integer(writer, "split", design->split);
    record_end(writer);
    write_lists(writer, design, DESIGN_LISTS, COUNT_OF(DESIGN_LISTS));
}

void answer_key_write(Writer *writer, const AnswerKey *key) {
    record_begin(writer, "answer_key");
    for (NetFault fault = 0; fault < NET_FAULTS; fault++)
        put_integer(writer, net_fault_name(fault), key->unscored[fault]);
    record_end(writer);
    write_lists(writer, key, KEY_LISTS, COUNT_OF(KEY_LISTS));
    if (key->file) {
        record_begin(writer, "key_file");
        put_text(writer, "checksum", key->file);
        record_end(writer);
    }
}

static void read_header(const Record *record, Design *design) {
    design->name = get_text(record, "name", &design->arena);
    design->fingerprint = get_text(record, "fingerprint", &design->arena);
    design->units = (int32_t)get_integer(record, "units", 1, DESIGN_COORDINATE_LIMIT);
    design->file_units = (int32_t)get_integer(record, "file_units", 1, design->units);
    design->lef_units = record_has(record, "lef_units")
                            ? (int32_t)get_integer(record, "lef_units", 1, INT32_MAX)
                            : design->file_units;
    design->is_estimate = record_has(record, "is_estimate") && get_flag(record, "is_estimate");
    get_items(record, "die", COLUMN_I32, &design->die, 4);
    design->split = (int32_t)get_integer(record, "split", 0, DESIGN_LAYER_LIMIT - 1);
}

static void read_key_record(const Record *record, AnswerKey *key) {
    if (record_is(record, "key_file"))
        key->file = get_text(record, "checksum", &key->arena);
    if (!record_is(record, "answer_key")) {
        read_list(record, key, KEY_LISTS, COUNT_OF(KEY_LISTS), &key->arena);
        return;
    }
    for (NetFault fault = 0; fault < NET_FAULTS; fault++)
        if (fault != NET_TIED || record_has(record, net_fault_name(fault)))
            key->unscored[fault] =
                (int32_t)get_integer(record, net_fault_name(fault), 0, INT32_MAX);
}

// `place` stands for the design's first record, which is gone by now.
static void check(const Record *place, const bool *is_read, const Design *design,
                  const AnswerKey *key) {
    for (size_t i = 0; i < COUNT_OF(DESIGN_LISTS); i++)
        if (!is_read[i] && !DESIGN_LISTS[i].is_optional)
            record_fail(place, "design '%s' has no '%s' record; see fabveil-design(5)",
                        design->name, DESIGN_LISTS[i].table.record_type);
    InvalidRow invalid = design_invalid_row(design);
    if (!invalid.list && key && (key->fragments || key->virtual_pins))
        invalid = answer_key_invalid_row(design, key);
    if (invalid.list)
        record_fail(place,
                    "in design '%s', row %d of '%s' is out of range or contradicts another; see "
                    "fabveil-design(5)",
                    design->name, invalid.row, invalid.list);
}

static const Record *find_design(DesignStream *stream) {
    const Record *record = NULL;
    while ((record = reader_next(stream->reader)) && !record_is(record, "design"))
        writer_copy(stream->writer, record);
    if (!record && !stream->designs_read)
        fail("the stream holds no design; start the pipe with layout2frag");
    return record;
}

bool design_next(DesignStream *stream, Design *design, AnswerKey *key) {
    *design = (Design){0};
    if (key)
        *key = (AnswerKey){0};
    const Record *record = find_design(stream);
    if (!record)
        return false;
    Record place = {.source = record->source, .number = record->number};
    bool is_read[COUNT_OF(DESIGN_LISTS)] = {0};
    read_header(record, design);
    writer_copy(stream->writer, record);
    while ((record = reader_next(stream->reader)) && !record_is(record, "design")) {
        int list = read_list(record, design, DESIGN_LISTS, COUNT_OF(DESIGN_LISTS), &design->arena);
        bool is_own = list != NONE;
        if (is_own)
            is_read[list] = true;
        if (stream->drops_wiring) {
            CLEAR(design->wires);
            CLEAR(design->vias);
        }
        if (!is_own && key)
            read_key_record(record, key);
        if (is_own || !stream->visit || !stream->visit(record, stream->context))
            writer_copy(stream->writer, record);
    }
    if (record)
        reader_unread(stream->reader);
    if (stream->drops_wiring)
        design_drop_wiring(design);
    check(&place, is_read, design, key);
    stream->designs_read++;
    return true;
}
