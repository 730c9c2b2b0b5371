#include "base/progress.h"

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"

static const double SECONDS_BETWEEN_UPDATES = 0.5;

void progress(const char *activity, int64_t done, int64_t total) {
    static double next_update;
    static bool visible;
#pragma omp critical(progress)
    {
        double now = omp_get_wtime();
        if (done >= total) {
            if (visible)
                fputs("\033[K", stderr);
            visible = false;
        } else if (now >= next_update) {
            // The first call only starts the clock, so that short work shows nothing.
            visible = next_update > 0 && !messages_are_quiet() && isatty(STDERR_FILENO);
            next_update = now + SECONDS_BETWEEN_UPDATES;
            if (visible)
                fprintf(stderr, "\033[K%s %d%%\r", activity, (int)(100 * done / total));
        }
    }
}
