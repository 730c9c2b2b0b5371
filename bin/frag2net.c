#include "base/array.h"
#include "base/options.h"
#include "base/output.h"
#include "split/attack.h"

static int format;

static const Tool TOOL = {
    "frag2net",
    "Print the recovered connections.",
    .reads = "choices from netmatch",
    .writes = "a line for each cut sink pin",
    .options =
        (const Option[]){
            {"format", "NAME", "what to write", .choice = &format,
             .choices = (const char *const[]){"tsv", NULL}},
            {0},
        },
};

static void print_pin(FILE *file, const Design *design, const Pin *pin) {
    if (pin->cell == NONE)
        fprintf(file, "PIN\t%s\t", pin->port_name);
    else
        fprintf(file, "%s\t%s\t", design->cells[pin->cell].name,
                design->terminals[pin->terminal].name);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-"), .needs = PART_CHOICES};
    FILE *file = output_open("-");
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        const Design *design = &attack.design;
        foreach (choice, attack.choices)
            foreach (pin, design->pins, design->fragments[choice->sink].pins) {
                print_pin(file, design, pin);
                print_pin(file, design, &design->pins[fragment_driver(design, choice->source)]);
                fprintf(file, "%.3f\n", choice->probability);
            }
    }
    reader_close(stream.reader);
    output_commit();
    return 0;
}
