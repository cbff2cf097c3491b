/* Has GCC build the dealing loop twice, and the loader pick the AVX2 copy where it can run. Both
 * copies come from one source, and give the same deals. */
#include <Python.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
__attribute__((target_clones("avx2", "default"), flatten))
static void zjh_deal_block(const void *spot, void *dealer, void *random, Py_ssize_t count);
#endif
