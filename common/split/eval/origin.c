#include "split/eval/origin.h"

void report_start_attack(Report *report, const Attack *attack) {
    const Design *design = &attack->design;
    report_start_row(report);
    report_text(report, "design", "design", design->name);
    report_text(report, "split", "split", design->layers[design->split].name);
    report_text(report, "file", NULL, attack->key.file);
    report_text(report, "model", NULL, attack->scoring.model);
    report_text(report, "architecture", NULL, attack->scoring.architecture);
    report_text(report, "method", NULL, attack->scoring.method);
    report_count(report, "seed", NULL, attack->scoring.seed);
}
