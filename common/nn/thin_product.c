#include "nn/thin_product.h"

#include "base/threads.h"
#include "nn/lanes.h"

enum { MOST_ROWS = 12, MOST_VECTORS = 2 };

// A part of the product whose sums stay in registers, so its shape is a constant.
typedef struct {
    bool is_wide; // a register holds WideLanes, and not just Lanes
    int vectors, rows;
} Shape;

// The first matrix, whether transposed or not.
typedef struct {
    const float *values;
    int64_t down, across;
} Strided;

// Where a part's sums go, and what they are added to.
typedef struct {
    float *values;
    const float *base; // may be NULL
    int64_t stride, base_stride;
} Target;

// clang-format off
#define MULTIPLY_PART(Vector)                                                            \
    Vector sums[MOST_ROWS][MOST_VECTORS] = {0};                                          \
    for (int64_t k = 0; k < depth; k++, a.values += a.across, b.values += b.stride)      \
        for (int row = 0; row < shape.rows; row++)                                       \
            for (int v = 0; v < shape.vectors; v++)                                      \
                sums[row][v] += a.values[row * a.down] * ((const Vector *)b.values)[v];  \
    if (to.base)                                                                         \
        _Pragma("GCC unroll 12")                                                         \
        for (int row = 0; row < shape.rows; row++)                                       \
            for (int v = 0; v < shape.vectors; v++)                                      \
                sums[row][v] += ((const Vector *)(to.base + row * to.base_stride))[v];   \
    _Pragma("GCC unroll 12")                                                             \
    for (int row = 0; row < shape.rows; row++)                                           \
        for (int v = 0; v < shape.vectors; v++)                                          \
            ((Vector *)(to.values + row * to.stride))[v] = sums[row][v]
// clang-format on

ALWAYS_INLINE void multiply_part(Shape shape, int64_t depth, Target to, Strided a, Operand b) {
    if (shape.is_wide) {
        MULTIPLY_PART(WideLanes);
    } else {
        MULTIPLY_PART(Lanes);
    }
}

ALWAYS_INLINE Target target_at(const Product *product, int64_t row, int64_t column) {
    float *values = product->values + row * product->stride + column;
    if (product->adds)
        return (Target){values, values, product->stride, product->stride};
    return (Target){values, product->bias ? product->bias + column : NULL, product->stride, 0};
}

// Does as many groups of `rows` as there are from `first` on, and returns the row after them.
ALWAYS_INLINE int64_t multiply_rows(Shape shape, int rows, int64_t first, const Product *product,
                                    Strided a, Operand b) {
    int64_t end = product->rows - (product->rows - first) % rows;
    shape.rows = rows;
    for (int64_t column = 0; column < product->columns;
         column += shape.vectors * (shape.is_wide ? WIDE_LANES : LANES))
        for (int64_t row = first; row < end; row += rows)
            multiply_part(shape, product->depth, target_at(product, row, column),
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
