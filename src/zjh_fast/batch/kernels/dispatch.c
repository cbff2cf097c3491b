/* Asks the CPU, at run time, which kernels it can run. */
#include "kernel.h"

const zjh_kernel *zjh_usable_kernel(size_t position) {
    const zjh_kernel *usable[3];
    size_t count = 0;
#if defined(ZJH_X86)
    /* These also check that the operating system saves the wide registers. */
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw"))
        usable[count++] = &zjh_avx512_kernel;
    if (__builtin_cpu_supports("avx2")) usable[count++] = &zjh_avx2_kernel;
#elif defined(ZJH_ARM)
    usable[count++] = &zjh_neon_kernel;
#endif
    usable[count++] = &zjh_scalar_kernel;
    return position < count ? usable[position] : NULL;
}
