// The rule files that are built in.
#ifndef FABVEIL_DATA_RULE_PRESETS_H
#define FABVEIL_DATA_RULE_PRESETS_H

#define RULE_PRESET_NAMES "nangate45, sky130hd, gf180, sg13g2, osu018"

// The file's text; NULL if none has this name.
const char *rule_preset(const char *name);

#endif
