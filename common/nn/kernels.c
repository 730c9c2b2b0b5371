#include "nn/kernels.h"

#include <dnnl.h>

#include "base/error.h"
#include "base/threads.h"

void matrix_product(int64_t rows, int64_t columns, int64_t depth, Operand a, Operand b, float keep,
                    float *product, int64_t product_stride) {
    int threads = threads_count();
    threads_set_count(1);
    dnnl_status_t status =
        dnnl_sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', rows, columns, depth, 1,
                   a.values, a.stride, b.values, b.stride, keep, product, product_stride);
    threads_set_count(threads);
    if (status != dnnl_success)
        fail("oneDNN refused a matrix product, with status %d", (int)status);
}
