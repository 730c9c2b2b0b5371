#include "nn/thin_product.h"

#include "base/threads.h"
#include "nn/lanes.h"

enum { STRIP_VECTORS = THIN_STRIP / LANES, MOST_ROWS = 6 }; // twelve sums fill AVX2's registers

// `rows` is a constant, so that the sums stay in registers.
ALWAYS_INLINE void multiply_strip(const Product *product, float *to, int rows, const float *a,
                                  int64_t down, int64_t across, Operand b) {
    Lanes sums[MOST_ROWS][STRIP_VECTORS] = {0};
    for (int64_t k = 0; k < product->depth; k++, a += across, b.values += b.stride)
        for (int row = 0; row < rows; row++)
            for (int v = 0; v < STRIP_VECTORS; v++)
                sums[row][v] += a[row * down] * ((const Lanes *)b.values)[v];
    for (int row = 0; row < rows; row++, to += product->stride)
        for (int v = 0; v < STRIP_VECTORS; v++)
            if (product->adds)
                ((Lanes *)to)[v] += sums[row][v];
            else
                ((Lanes *)to)[v] = sums[row][v];
}

// Does as many groups of `rows` as there are from `first` on, and returns the row after them.
ALWAYS_INLINE int64_t multiply_rows(const Product *product, int64_t first, int rows, const float *a,
                                    int64_t down, int64_t across, Operand b) {
    for (; first + rows <= product->rows; first += rows)
        for (int64_t column = 0; column < product->columns; column += THIN_STRIP)
            multiply_strip(product, product->values + first * product->stride + column, rows,
                           a + first * down, down, across, (Operand){b.values + column, b.stride});
    return first;
}

ALWAYS_INLINE void multiply(const Product *product, const float *a, int64_t down, int64_t across,
                            Operand b) {
    int64_t first = multiply_rows(product, 0, MOST_ROWS, a, down, across, b);
    first = multiply_rows(product, first, 4, a, down, across, b);
    first = multiply_rows(product, first, 2, a, down, across, b);
    multiply_rows(product, first, 1, a, down, across, b);
}

VECTORISED void thin_product(Product product, Operand a, Operand b) {
    if (a.transposed)
        multiply(&product, a.values, 1, a.stride, b);
    else
        multiply(&product, a.values, a.stride, 1, b);
}
