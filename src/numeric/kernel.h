/* CPU dispatch. A file named *.kernel.c is compiled once for each kernel set: portable, and on
 * x86-64 also AVX2 (with FMA, BMI2, POPCNT) and AVX-512 (F, VL, BW, DQ, VPOPCNTDQ). Write a kernel
 * once, in plain loops or with the vector types below; multiply-adds are fused where the set can.
 *
 *     dot.h          MW_DECLARE_KERNEL(double, mw_dot, (const double *a, const double *b, size_t
 * n)); dot.kernel.c   double MW_KERNEL(mw_dot)(const double *a, const double *b, size_t n) { ... }
 *     a caller       MW_DISPATCH(run, mw_dot)(a, b, n);
 *
 * MANYWAY_KERNELS=portable or avx2 in the environment caps the set, as the tests do. */
#pragma once

#include "core/run.h"

#if defined(__x86_64__)
#define MW_DECLARE_KERNEL(type, name, parameters)                                                  \
    type name##_portable parameters;                                                               \
    type name##_avx2 parameters;                                                                   \
    type name##_avx512 parameters
#define MW_DISPATCH(run, name)                                                                     \
    ((run)->kernels == MW_KERNELS_AVX512 ? name##_avx512                                           \
     : (run)->kernels == MW_KERNELS_AVX2 ? name##_avx2                                             \
                                         : name##_portable)
#else
#define MW_DECLARE_KERNEL(type, name, parameters) type name##_portable parameters
#define MW_DISPATCH(run, name) ((void)(run), name##_portable)
#endif

#if defined(MW_BUILD_AVX512)
#define MW_KERNEL(name) name##_avx512
#define MW_VECTOR_BYTES 64
#elif defined(MW_BUILD_AVX2)
#define MW_KERNEL(name) name##_avx2
#define MW_VECTOR_BYTES 32
#else
#define MW_KERNEL(name) name##_portable
#define MW_VECTOR_BYTES 16
#endif

/* One register of the set being compiled. They may alias their elements and need no alignment.
 * Their width differs between sets, so keep them out of anything that other files see. */
#define MW_VECTOR_OF(element)                                                                      \
    __attribute__((vector_size(MW_VECTOR_BYTES), aligned(sizeof(element)), may_alias))
typedef float mw_floats MW_VECTOR_OF(float);
typedef double mw_doubles MW_VECTOR_OF(double);
typedef int32_t mw_int32s MW_VECTOR_OF(int32_t);
typedef uint64_t mw_words MW_VECTOR_OF(uint64_t);

enum { MW_FLOAT_LANES = MW_VECTOR_BYTES / 4, MW_DOUBLE_LANES = MW_VECTOR_BYTES / 8 };
