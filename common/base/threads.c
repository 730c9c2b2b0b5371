#include "base/threads.h"

#include <omp.h>

void threads_set_count(int count) {
    omp_set_num_threads(count);
}

int threads_count(void) {
    return omp_get_max_threads();
}
