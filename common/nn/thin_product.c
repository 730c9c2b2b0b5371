#include "nn/thin_product.h"

#include "base/threads.h"
#include "nn/lanes.h"

typedef float Strip __attribute__((vector_size(THIN_STRIP * sizeof(float)), aligned(4), may_alias));

enum { MOST_ROWS = 12, MOST_VECTORS = 2 };

// A part of the product whose sums stay in registers, so its shape is a constant.
typedef struct {
    bool is_wide; // a register holds a Strip, and not just Lanes
    int vectors, rows;
} Shape;

// The first matrix, whether transposed or not.
typedef struct {
    const float *values;
    int64_t down, across;
} Strided;

#define MULTIPLY_PART(Vector)                                                                   \
    Vector sums[MOST_ROWS][MOST_VECTORS] = {0};                                                 \
    for (int64_t k = 0; k < product->depth; k++, a.values += a.across, b.values += b.stride)    \
        for (int row = 0; row < shape.rows; row++)                                              \
            for (int v = 0; v < shape.vectors; v++)                                             \
                sums[row][v] += a.values[row * a.down] * ((const Vector *)b.values)[v];         \
    _Pragma(                                                                                    \
        "GCC unroll 12") for (int row = 0; row < shape.rows;                                    \
                              row++,                                                            \
                              to +=                                                             \
                              product->stride) for (int v = 0; v < shape.vectors;               \
                                                    v++) if (product->adds)((Vector *)to)[v] += \
        sums[row][v];                                                                           \
    else((Vector *)to)[v] = sums[row][v]

ALWAYS_INLINE void multiply_part(Shape shape, const Product *product, float *to, Strided a,
                                 Operand b) {
    if (shape.is_wide) {
        MULTIPLY_PART(Strip);
    } else {
        MULTIPLY_PART(Lanes);
    }
}

// Does as many groups of `rows` as there are from `first` on, and returns the row after them.
ALWAYS_INLINE int64_t multiply_rows(Shape shape, int rows, int64_t first, const Product *product,
                                    Strided a, Operand b) {
    int64_t end = product->rows - (product->rows - first) % rows;
    shape.rows = rows;
    for (int64_t column = 0; column < product->columns;
         column += shape.vectors * (shape.is_wide ? THIN_STRIP : LANES))
        for (int64_t row = first; row < end; row += rows)
            multiply_part(shape, product, product->values + row * product->stride + column,
                          (Strided){a.values + row * a.down, a.down, a.across},
                          (Operand){b.values + column, b.stride});
    return end;
}

ALWAYS_INLINE void multiply(Shape shape, Series series, Product product, Strided a, Operand b) {
    for (int32_t i = 0; i < series.count; i++) {
        int64_t first = multiply_rows(shape, shape.rows, 0, &product, a, b);
        first = first < product.rows ? multiply_rows(shape, 4, first, &product, a, b) : first;
        if (first < product.rows)
            multiply_rows(shape, 1, first, &product, a, b);
        product.values += series.product;
        a.values += series.a;
        b.values += series.b;
    }
}

ALWAYS_INLINE void multiply_either(Shape shape, Series series, Product product, Operand a,
                                   Operand b) {
    if (a.transposed)
        multiply(shape, series, product, (Strided){a.values, 1, a.stride}, b);
    else
        multiply(shape, series, product, (Strided){a.values, a.stride, 1}, b);
}

// Twelve sums fill AVX2's registers.
VECTORISED static void multiply_narrow(Series series, Product product, Operand a, Operand b) {
    multiply_either((Shape){false, 2, 6}, series, product, a, b);
}

WIDE_VECTORS static void multiply_wide(Series series, Product product, Operand a, Operand b) {
    if (product.columns / THIN_STRIP % 2)
        multiply_either((Shape){true, 1, 12}, series, product, a, b);
    else
        multiply_either((Shape){true, 2, 12}, series, product, a, b);
}

// Each sum is taken in the same order by both.
void thin_products(Series series, Product product, Operand a, Operand b) {
    (has_wide_vectors() ? multiply_wide : multiply_narrow)(series, product, a, b);
}
