// A design repeats itself: like pins sit on like nets, have like drivers, and are reached by like
// wires. These features say how well a link fits what the last round believes of all the others.
#ifndef FABVEIL_SPLIT_MODEL_REGULARITY_H
#define FABVEIL_SPLIT_MODEL_REGULARITY_H

#include "split/features/pin_features.h"
#include "split/model/sampled_statistics.h"

// "The net" is the tree that the link's target most often belongs to. All are scaled to be near 1.
// clang-format off
#define LINK_REGULARITY(X)                                                                        \
    /* How much more often than by chance these go together: the roles of the two ends; the   */ \
    /* query's type and the link's shape; the query and the net's driver, by type or by role. */ \
    X(role_affinity) X(shape_affinity) X(type_driver_type) X(role_driver_type)                    \
    X(type_driver_role) X(role_driver_role)                                                       \
    /* The share of the net's other sinks that are like the query, and that against chance.   */ \
    X(type_share) X(master_share) X(role_share) X(type_lift) X(master_lift) X(role_lift)          \
    /* The net's size, alone and against that of nets with such a driver, or such a sink.     */ \
    X(net_members) X(driver_surplus) X(type_surplus) X(role_surplus)                              \
    X(shape_share) /* of all links */                                                             \
    X(same_root)   /* whether the query is on that net already */
// clang-format on

typedef struct {
    LINK_REGULARITY(AS_MEMBER)
} LinkRegularity;

typedef struct Regularity Regularity;

// `graph` must outlive the result.
Regularity *regularity_new(const Graph *graph);
void regularity_free(Regularity *regularity);

// Takes in a finished round. `belief` must last while its links are described.
void regularity_update(Regularity *regularity, const Belief *belief,
                       const SampledStatistics *statistics);

// Fills in a row for each link in the span.
void regularity_describe(const Regularity *regularity, Span links, LinkRegularity *rows);

#endif
