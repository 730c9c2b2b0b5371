#include "base/threads.h"

#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

void threads_limit_spinning(char **argv) {
    if (getenv("OMP_WAIT_POLICY") || setenv("OMP_WAIT_POLICY", "passive", 0) != 0)
        return;
    // A tenth of a millisecond or so spans the gap between two loops, and is what waking one takes.
    setenv("GOMP_SPINCOUNT", "5000", 0);
    // By its real name, which ps then shows. If the restart fails, the threads merely spin.
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        execv(program, argv);
}

void threads_set_count(int count) {
    omp_set_num_threads(count);
}

int threads_count(void) {
    return omp_get_max_threads();
}
