#include "data/rule_presets.h"

#include <string.h>

#include "base/embed.h"

EMBED(nangate45_rules, "common/data/nangate45.rules");
EMBED(sky130hd_rules, "common/data/sky130hd.rules");
EMBED(osu018_rules, "common/data/osu018.rules");

const char *rule_preset(const char *name) {
    if (strcmp(name, "nangate45") == 0)
        return nangate45_rules;
    if (strcmp(name, "sky130hd") == 0)
        return sky130hd_rules;
    return strcmp(name, "osu018") == 0 ? osu018_rules : NULL;
}
