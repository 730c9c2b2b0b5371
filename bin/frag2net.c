#include "base/output.h"
#include "cli/options.h"
#include "split/attack.h"
#include "split/netlist.h"

enum { FORMAT_VERILOG, FORMAT_TSV };
static int format = FORMAT_VERILOG;

static const Tool TOOL = {
    "frag2net",
    "Write the netlist that an attack has recovered.",
    .reads = "choices from netmatch",
    .writes = "a Verilog module for each design, or a line for each cut sink pin",
    .options =
        (const Option[]){
            {"format", "NAME", "what to write", .choice = &format,
             .choices = (const char *const[]){"verilog", "tsv", NULL}},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-"), .needs = PART_CHOICES};
    FILE *file = output_open("-");
    VerilogScope modules = {0};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        if (format == FORMAT_TSV)
            netlist_write_tsv(file, &attack.design, attack.choices);
        else
            netlist_write_verilog(file, &attack.design, attack.choices, &modules);
    }
    verilog_scope_free(&modules);
    reader_close(stream.reader);
    output_commit();
    return 0;
}
