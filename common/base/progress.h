// A line on stderr that shows how far long work has come. Only a terminal gets it.
#ifndef FABVEIL_BASE_PROGRESS_H
#define FABVEIL_BASE_PROGRESS_H

#include <stdint.h>

// Cheap enough to call at every step. The line is erased when `done` reaches `total`.
void progress(const char *activity, int64_t done, int64_t total);

#endif
