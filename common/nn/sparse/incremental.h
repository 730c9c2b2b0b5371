// A Convnet's answer for one picture, kept up to date as the picture changes. A change costs only
// its receptive field and the rows of the first dense layer that this reaches.
#ifndef FABVEIL_NN_SPARSE_INCREMENTAL_H
#define FABVEIL_NN_SPARSE_INCREMENTAL_H

#include "nn/sparse/convnet.h"

typedef struct Probe Probe;

// The planes must outlive the probe, and stay blank outside `region`. A probe is for one thread;
// any number may share a network.
Probe *probe_new(const Convnet *net, const Bitmap *planes, Rect region);
void probe_free(Probe *probe);

// The logits of the planes as they are now, which differ from those last kept only within
// `changed`, a part of the region that may be empty. They last until the next call.
const float *probe_try(Probe *probe, Rect changed);

// Keeps the picture of the last try.
void probe_keep(Probe *probe);

#endif
