#ifndef FORESHORE_FIELD_AVX2_BLOCK_H
#define FORESHORE_FIELD_AVX2_BLOCK_H

#include "vector.h"

/* narrow_block() in assembly, for w vectors, `rows` windows at a time. Sums are ymm0 up, and
 * the windows are ymm13 down. Clang spills when asked for all sixteen registers. */
/* clang-format off */
#define AVX2_EACH(name, condition, body)                                                           \
    ".irp " name ",0,1,2,3,4,5,6,7,8,9,10,11,12,13\n.if " condition "\n" body "\n.endif\n.endr\n"

/* In the first pass, a sum's first product is simply its value. */
#define AVX2_BLOCK(name, w, rows)                                                                  \
    AVX2_TARGET NO_INLINE static void name(vec *t, const limb *a, const limb *b)                   \
    {                                                                                              \
        __asm__ volatile(                                                                          \
            ".set .Lstarted, 0\n"                                                                  \
            AVX2_EACH("s", "\\s < 4", AVX2_EACH("g", "\\g*" #rows " < " #w,                        \
                AVX2_EACH("x", "13-\\x < " #rows,                                                  \
                    "vmovdqu 32*(\\g*" #rows "+13-\\x)-8*\\s(%[a]), %%ymm\\x")                     \
                AVX2_EACH("j", "\\j < " #w,                                                        \
                    "vpbroadcastq 32*\\j+8*\\s(%[b]), %%ymm14\n"                                   \
                    AVX2_EACH("x", "13-\\x < " #rows,                                              \
                        AVX2_EACH("k", "\\k == \\g*" #rows "+13-\\x+\\j",                          \
                            ".if (.Lstarted >> \\k & 1) == 0\n"                                    \
                            ".set .Lstarted, .Lstarted | 1 << \\k\n"                               \
                            "vpmuludq %%ymm14, %%ymm\\x, %%ymm\\k\n"                               \
                            ".else\n"                                                              \
                            "vpmuludq %%ymm14, %%ymm\\x, %%ymm15\n"                                \
                            "vpaddq %%ymm15, %%ymm\\k, %%ymm\\k\n"                                 \
                            ".endif")))))                                                          \
            AVX2_EACH("k", "\\k < 2*" #w "-1", "vmovdqu %%ymm\\k, 32*\\k(%[t])")                   \
            :                                                                                      \
            : [t] "r"(t), [a] "r"(a), [b] "r"(b)                                                   \
            : "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",    \
              "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");                       \
    }
/* clang-format on */

#define AVX2_BLOCK_4(name) AVX2_BLOCK(name, 4, 4)
#define AVX2_BLOCK_5(name) AVX2_BLOCK(name, 5, 5)
#define AVX2_BLOCK_6(name) AVX2_BLOCK(name, 6, 3)
#define AVX2_BLOCK_7(name) AVX2_BLOCK(name, 7, 1)
#define VEC_BLOCK(name, w) AVX2_BLOCK_##w(name)

#endif
