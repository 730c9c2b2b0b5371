// Nets sorted by what they do and by where they belong in the hierarchy.
#ifndef FABVEIL_SPLIT_EVAL_NET_GROUPS_H
#define FABVEIL_SPLIT_EVAL_NET_GROUPS_H

#include "split/eval/net_results.h"

typedef enum {
    ROLE_SIGNAL,
    ROLE_BUFFER, // driven by a buffer or an inverter
    ROLE_CLOCK,  // leads to a clock pin through nothing but buffers and inverters
} NetRole;

extern const char *const NET_ROLE_NAMES[]; // ends with NULL

// The role of each of the key's nets. Release it with free().
NetRole *net_roles(const Attack *attack);

// The first `depth` levels of the name of the driver's instance, or if that has none of the net's
// name, which may be NULL. It is "" at the top level. A hard macro is a module of its own.
const char *net_module(const Design *design, const Pin *driver, const char *net_name, int32_t depth,
                       Arena *arena);

typedef struct {
    const char *name;
    int32_t nets;
    NetResult sum;
} NetGroup;

// Sums the nets that have the same one of `names`. Returns an stb_ds array, with the group that has
// the most pins uncut or recovered first.
NetGroup *net_groups(const NetResult *nets, const char *const *names);

#endif
