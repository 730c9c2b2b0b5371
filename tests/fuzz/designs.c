#include "designs.h"

#include "split/cut/extract.h"
#include "split/design/attack.h"
#include "split/eval/simulation.h"
#include "split/export/feol_def.h"
#include "split/export/netlist.h"

void split_layout(const Lef *lef, const Input *input, const char *layer) {
    Technology technology = {*lef, .split = split_layer_named(lef, layer)};
    Def def;
    Design design;
    AnswerKey key;
    def_read(&def, input, lef);
    design_extract(&technology, &def, input->name, &design, &key);
    design_write_def(stdout, &design, true);
    answer_key_free(&key);
    design_free(&design);
    def_free(&def);
}

void read_designs(Reader *reader) {
    AttackStream stream = {reader, .wants = ~0U};
    VerilogScope modules = {0};
    for (Attack attack = {0}; attack_next(&stream, &attack);) {
        netlist_write_verilog(stdout, &attack.design, attack.choices, NULL, &modules);
        netlist_write_tsv(stdout, &attack.design, attack.choices);
        Report report = {0};
        if (attack.parts & PART_KEY)
            evaluate_function(&attack, 64, 1, &report);
        json_decref(report.rows);
        json_decref(report.headings);
        design_write_def(stdout, &attack.design, true);
    }
    verilog_scope_free(&modules);
}
