#include "eda/verilog.h"

#include <ctype.h>

// Those of Verilog-2005, and the words of SystemVerilog that designers are likely to use as names.
static const char KEYWORDS[] =
    " always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config"
    " deassign default defparam design disable edge else end endcase endconfig endfunction"
    " endgenerate endmodule endprimitive endspecify endtable endtask event for force forever fork"
    " function generate genvar highz0 highz1 if ifnone incdir include initial inout input instance"
    " integer join large liblist library localparam macromodule medium module nand negedge nmos nor"
    " noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1"
    " pulldown pullup pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat"
    " rnmos rpmos rtran rtranif0 rtranif1 scalared showcancelled signed small specify specparam"
    " strong0 strong1 supply0 supply1 table task time tran tranif0 tranif1 tri tri0 tri1 triand"
    " trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor xor"
    " assert bit bool break byte class const continue cover do enum final int interface logic new"
    " null package priority program ref return string struct this type union unique var void ";

static bool is_plain(const char *name) {
    size_t length = strlen(name);
    bool is_word = isalpha((uint8_t)*name) || *name == '_';
    for (const char *c = name; *c; c++)
        is_word &= isalnum((uint8_t)*c) || *c == '_' || *c == '$';
    for (const char *found = KEYWORDS; is_word && (found = strstr(found, name)); found++)
        is_word = found[-1] != ' ' || found[length] != ' ';
    return is_word;
}

// Preprocessors look for directives, strings and comments even inside an escaped identifier.
static bool is_safe(const char *c, char before) {
    return *c > ' ' && *c < '\x7f' && *c != '`' && *c != '"' &&
           !(before == '/' && (*c == '/' || *c == '*'));
}

// What an escaped identifier cannot hold becomes %XX.
static const char *unescaped(VerilogScope *scope, const char *name) {
    char *text = ARENA_NEW(&scope->arena, char, 3 * strlen(name) + 1), *end = text;
    for (const char *c = name; *c; c++) {
        c += *c == '\\' && c[1];
        if (is_safe(c, end > text ? end[-1] : '\0')) {
            *end++ = *c;
        } else {
            *end++ = '%';
            *end++ = "0123456789ABCDEF"[(uint8_t)*c / 16];
            *end++ = "0123456789ABCDEF"[(uint8_t)*c % 16];
        }
    }
    return *text ? text : "unnamed";
}

static const char *spelled(VerilogScope *scope, const char *text) {
    return is_plain(text) ? text : arena_format(&scope->arena, "\\%s ", text);
}

const char *verilog_identifier(VerilogScope *scope, const char *name) {
    return spelled(scope, unescaped(scope, name));
}

// The map keeps, for each identifier, the last number that was added to it.
const char *verilog_declare(VerilogScope *scope, const char *name) {
    const char *wanted = unescaped(scope, name), *text = wanted;
    while (names_find(&scope->taken, word_of(text)) != NOT_FOUND) {
        int32_t number = names_find(&scope->taken, word_of(wanted)) + 1;
        names_set(&scope->taken, wanted, number);
        text = arena_format(&scope->arena, "%s_%d", wanted, number);
    }
    names_set(&scope->taken, text, 0);
    return spelled(scope, text);
}

void verilog_scope_free(VerilogScope *scope) {
    names_free(&scope->taken);
    arena_free(&scope->arena);
}

typedef struct {
    VerilogPin pin;
    const char *base;
    int32_t bit; // NOT_FOUND if the name is all base
} Bit;

static Bit bit_of(VerilogScope *scope, VerilogPin pin) {
    size_t length = strlen(pin.name), digits = length ? length - 1 : 0;
    while (digits && isdigit((uint8_t)pin.name[digits - 1]))
        digits--;
    bool has_number = digits >= 2 && digits + 1 < length && length - digits <= 9;
    const char *open = has_number ? &pin.name[digits - 1] : NULL;
    if (!open || open[-1] == '\\' ||
        !((*open == '[' && pin.name[length - 1] == ']') ||
          (*open == '<' && pin.name[length - 1] == '>')))
        return (Bit){pin, pin.name, NOT_FOUND};
    return (Bit){pin, arena_text(&scope->arena, pin.name, digits - 1),
                 (int32_t)strtol(open + 1, NULL, 10)};
}

static int compare_bits(const void *a, const void *b) {
    const Bit *first = a, *second = b;
    int order = strcmp(first->base, second->base);
    order = order ? order : COMPARE(second->bit, first->bit);
    return order ? order : COMPARE(first->pin.index, second->pin.index);
}

static bool make_bus(const Bit *bits, int32_t count) {
    const int32_t gap_limit = 1024;
    bool is_bus = bits[count - 1].bit != NOT_FOUND;
    for (int32_t i = 1; i < count; i++)
        is_bus &= bits[i].pin.direction == bits->pin.direction && bits[i].bit < bits[i - 1].bit &&
                  bits[i - 1].bit - bits[i].bit <= gap_limit;
    return is_bus;
}

static VerilogPort port_of(VerilogScope *scope, const Bit *bits, int32_t count, bool is_bus) {
    VerilogPort port = {verilog_declare(scope, is_bus ? bits->base : bits->pin.name),
                        bits->pin.direction, is_bus, bits->bit, bits[count - 1].bit};
    port.pins = ARENA_NEW(&scope->arena, int32_t, (size_t)(port.high - port.low) + 1);
    for (int32_t bit = port.high; bit >= port.low; bit--)
        port.pins[port.high - bit] = NOT_FOUND;
    for (int32_t i = 0; i < count; i++)
        port.pins[port.high - bits[i].bit] = bits[i].pin.index;
    return port;
}

VerilogPort *verilog_ports(VerilogScope *scope, const VerilogPin *pins, int32_t count) {
    Bit *bits = NULL;
    for (int32_t i = 0; i < count; i++)
        arrput(bits, bit_of(scope, pins[i]));
    SORT(bits, compare_bits);
    VerilogPort *ports = NULL;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(bits[end].base, bits[first].base) == 0)
            end++;
        bool is_bus = make_bus(bits + first, end - first);
        int32_t width = is_bus ? end - first : 1;
        for (int32_t i = first; i < end; i += width)
            arrput(ports, port_of(scope, bits + i, width, is_bus));
    }
    arrfree(bits);
    return ports;
}
