// The transforms of F(4, 3) along one line, at the points 0, 1, -1, 2, -2 and infinity:
//
//     four outputs = leave(enter(six inputs) * spread(three weights))
//
// The backward pass applies the transpose of each.
#ifndef FABVEIL_NN_IMAGE_WINOGRAD_LINES_H
#define FABVEIL_NN_IMAGE_WINOGRAD_LINES_H

#include "nn/lanes.h"

typedef struct {
    float at[6];
} Line;

ALWAYS_INLINE void enter(Line *line) {
    const float *d = line->at;
    float even_one = d[4] - 4 * d[2], odd_one = d[3] - 4 * d[1];
    float even_two = d[4] - d[2], odd_two = d[3] - d[1];
    *line = (Line){{4 * d[0] - 5 * d[2] + d[4], even_one + odd_one, even_one - odd_one,
                    even_two + 2 * odd_two, even_two - 2 * odd_two, 4 * d[1] - 5 * d[3] + d[5]}};
}

ALWAYS_INLINE void enter_transposed(Line *line) {
    const float *v = line->at;
    float even_one = v[1] + v[2], odd_one = v[1] - v[2];
    float even_two = v[3] + v[4], odd_two = v[3] - v[4];
    *line =
        (Line){{4 * v[0], 4 * (v[5] - odd_one) - 2 * odd_two, -5 * v[0] - 4 * even_one - even_two,
                odd_one + 2 * odd_two - 5 * v[5], v[0] + even_one + even_two, v[5]}};
}

ALWAYS_INLINE void leave(Line *line) {
    const float *m = line->at;
    float even_one = m[1] + m[2], odd_one = m[1] - m[2];
    float even_two = m[3] + m[4], odd_two = m[3] - m[4];
    *line = (Line){{m[0] + even_one + even_two, odd_one + 2 * odd_two, even_one + 4 * even_two,
                    odd_one + 8 * odd_two + m[5]}};
}

ALWAYS_INLINE void leave_transposed(Line *line) {
    const float *y = line->at;
    float even_one = y[0] + y[2], odd_one = y[1] + y[3];
    float even_two = y[0] + 4 * y[2], half_odd_two = y[1] + 4 * y[3];
    *line = (Line){{y[0], even_one + odd_one, even_one - odd_one, even_two + 2 * half_odd_two,
                    even_two - 2 * half_odd_two, y[3]}};
}

ALWAYS_INLINE void spread(Line *line) {
    const float *g = line->at;
    float even_one = (g[0] + g[2]) * (-1.0F / 6), odd_one = g[1] * (-1.0F / 6);
    float even_two = (g[0] + 4 * g[2]) * (1.0F / 24), odd_two = g[1] * (1.0F / 12);
    *line = (Line){{g[0] / 4, even_one + odd_one, even_one - odd_one, even_two + odd_two,
                    even_two - odd_two, g[2]}};
}

ALWAYS_INLINE void spread_transposed(Line *line) {
    const float *u = line->at;
    float even_one = (u[1] + u[2]) * (-1.0F / 6), odd_one = (u[1] - u[2]) * (-1.0F / 6);
    float even_two = (u[3] + u[4]) * (1.0F / 24), odd_two = (u[3] - u[4]) * (1.0F / 12);
    *line =
        (Line){{u[0] / 4 + even_one + even_two, odd_one + odd_two, even_one + 4 * even_two + u[5]}};
}

#endif
