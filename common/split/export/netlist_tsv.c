#include <math.h>

#include "split/export/netlist.h"

// No DEF can give a name these characters, but an edited stream can.
static void print_field(FILE *file, const char *name, char end) {
    for (const char *c = name; *c; c++) {
        if ((uint8_t)*c < ' ' || (c == name && *c == '#'))
            fprintf(file, "\\x%02x", *c);
        else
            putc(*c, file);
    }
    putc(end, file);
}

static void print_pin(FILE *file, const Design *design, const Pin *pin) {
    bool is_port = pin->cell == NONE;
    print_field(file, is_port ? "PIN" : design->cells[pin->cell].name, '\t');
    print_field(file, is_port ? pin->port_name : design->terminals[pin->terminal].name, '\t');
}

static void print_sink(FILE *file, const Design *design, const Fragment *sink,
                       const Connection *choice, const int32_t *drivers) {
    const Pin *driver = choice ? &design->pins[drivers[choice->source]] : NULL;
    foreach (pin, design->pins, sink->pins) {
        print_pin(file, design, pin);
        if (driver)
            print_pin(file, design, driver);
        else
            fputs("-\t-\t", file);
        if (choice && !isnan(choice->probability))
            fprintf(file, "%.3f\n", choice->probability);
        else
            fputs("-\n", file);
    }
}

void netlist_write_tsv(FILE *file, const Design *design, const Connection *choices) {
    fputs("# design ", file);
    print_field(file, design->name, '\n');
    fputs("# sink_instance\tsink_pin\tdriver_instance\tdriver_pin\tprobability\n", file);
    int32_t next = 0, *drivers = NEW(int32_t, LENGTH(design->fragments));
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        drivers[f] = fragment_driver(design, f);
    for (int32_t sink = 0; sink < LENGTH(design->fragments); sink++) {
        const Connection *choice =
            next < LENGTH(choices) && choices[next].sink == sink ? &choices[next++] : NULL;
        if (design->fragments[sink].kind == FRAGMENT_SINK)
            print_sink(file, design, &design->fragments[sink], choice, drivers);
    }
    free(drivers);
}
