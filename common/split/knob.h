#include <stdlib.h>
#define KNOB(name, value)                                       \
    ({                                                          \
        static double k_ = -1;                                  \
        if (k_ < 0)                                             \
            k_ = getenv(#name) ? atof(getenv(#name)) : (value); \
        k_;                                                     \
    })
