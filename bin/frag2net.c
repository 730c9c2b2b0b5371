#include "base/output.h"
#include "cli/options.h"
#include "split/design/attack.h"
#include "split/export/netlist.h"

enum { FORMAT_VERILOG, FORMAT_TSV };
static int format = FORMAT_VERILOG;
static bool true_ties;

static const Tool TOOL = {
    "frag2net",
    "Write the netlist that an attack has recovered.",
    .reads = "choices from netmatch",
    .writes = "a Verilog module for each design, or a line for each cut sink pin",
    .options =
        (const Option[]){
            {"format", "NAME", "what to write", .choice = &format,
             .choices = (const char *const[]){"verilog", "tsv", NULL}},
            {"true-ties", .help = "take ties above the split from the answer key",
             .flag = &true_ties},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (true_ties && format != FORMAT_VERILOG)
        fail_usage("--true-ties applies only to Verilog; leave it out");
    AttackStream stream = {reader_open("-"), .needs = PART_CHOICES | (true_ties ? PART_KEY : 0)};
    FILE *file = output_open("-");
    VerilogScope modules = {0};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        if (format == FORMAT_TSV)
            netlist_write_tsv(file, &attack.design, attack.choices);
        else
            netlist_write_verilog(file, &attack.design, attack.choices, attack.key.ties, &modules);
    }
    verilog_scope_free(&modules);
    reader_close(stream.reader);
    output_commit();
    return 0;
}
