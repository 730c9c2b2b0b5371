#include "nn/matrix_product.h"

#include <dnnl.h>

#include "base/error.h"
#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/thin_product.h"

enum { MOST_THIN_VALUES = 512 << 10 }; // of `b`, a strip of which then stays in the cache

void matrix_product(Product product, Operand a, Operand b) {
    if (product.columns % THIN_STRIP == 0 && !b.transposed &&
        product.depth * product.columns <= MOST_THIN_VALUES) {
        thin_products((Series){1}, product, a, b);
        return;
    }
    for (int64_t row = 0; !product.adds && product.bias && row < product.rows; row++)
        copy_values(product.values + row * product.stride, product.bias, product.columns);
    int threads = threads_count();
    threads_set_count(1);
    dnnl_status_t status =
        dnnl_sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', product.rows,
                   product.columns, product.depth, 1, a.values, a.stride, b.values, b.stride,
                   product.adds || product.bias, product.values, product.stride);
    threads_set_count(threads);
    if (status == dnnl_out_of_memory)
        fail(OUT_OF_MEMORY);
    if (status != dnnl_success)
        fail("oneDNN refused a matrix product, with status %d", (int)status);
}
