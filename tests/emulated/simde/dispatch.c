/* Built on SIMDe, the AVX-512 kernel runs on any CPU. */
#include "kernel.h"

const zjh_kernel *zjh_usable_kernel(size_t position) {
    return position == 0 ? &zjh_avx512_kernel : NULL;
}
