#include "data/rule_presets.h"

#include <string.h>

#include "base/embed.h"

EMBED(nangate45_rules, "common/data/nangate45.rules");
EMBED(sky130hd_rules, "common/data/sky130hd.rules");
EMBED(gf180_rules, "common/data/gf180.rules");
EMBED(sg13g2_rules, "common/data/sg13g2.rules");
EMBED(osu018_rules, "common/data/osu018.rules");

const char *rule_preset(const char *name) {
    if (strcmp(name, "nangate45") == 0)
        return nangate45_rules;
    if (strcmp(name, "sky130hd") == 0)
        return sky130hd_rules;
    if (strcmp(name, "gf180") == 0)
        return gf180_rules;
    if (strcmp(name, "sg13g2") == 0)
        return sg13g2_rules;
    return strcmp(name, "osu018") == 0 ? osu018_rules : NULL;
}
