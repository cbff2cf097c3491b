/* Stands in for the compiler's header, so that avx512.c builds on SIMDe's portable intrinsics. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define STEP static inline
