/* Atomic operations through the user's pointers, mostly on unsigned words. Each update returns the old value. Private
 * memory has no atomic instructions and needs none, so plain accesses are used there. */

/* Defines an operation for which the device has no instruction. */
#define ACC_DEFINE_LOOP(name, type, word, op)                                                          \
    static inline type acc_fetch_##name##_##type(acc_any void *at, type operand)                       \
    {                                                                                                  \
        word old = 0, seen;                                                                            \
        while ((seen = acc_compare_swap_##word(at, old, as_##word(as_##type(old) op operand))) != old) \
            old = seen;                                                                                \
        return as_##type(old);                                                                         \
    }

#if defined(ACC_NVIDIA)

#define ACC_DEFINE_SPACE_TEST(name, space)                                                                        \
    static inline bool name(void *at)                                                                             \
    {                                                                                                             \
        uint answer;                                                                                              \
        asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(answer) : "l"((ulong)at)); \
        return answer;                                                                                            \
    }

ACC_DEFINE_SPACE_TEST(acc_is_private, "local")
ACC_DEFINE_SPACE_TEST(acc_is_global, "global")

/* With a generic address, a work-item waits for an atomic instruction to finish even if the old value is unused. So
 * global addresses get the instruction for global memory. */
#define ACC_DEFINE_FETCH(name, type, op, instruction, letter)                                                  \
    static inline type acc_fetch_##name##_##type(void *at, type operand)                                       \
    {                                                                                                          \
        type old;                                                                                              \
        if (acc_is_global(at)) {                                                                               \
            asm volatile("{ .reg .u64 g; cvta.to.global.u64 g, %1; atom.global." instruction " %0, [g], %2; }" \
                         : "=" letter(old)                                                                     \
                         : "l"((ulong)at), letter(operand)                                                     \
                         : "memory");                                                                          \
        } else if (acc_is_private(at)) {                                                                       \
            old = *(type *)at;                                                                                 \
            *(type *)at = old op operand;                                                                      \
        } else {                                                                                               \
            asm volatile("atom." instruction " %0, [%1], %2;"                                                  \
                         : "=" letter(old)                                                                     \
                         : "l"((ulong)at), letter(operand)                                                     \
                         : "memory");                                                                          \
        }                                                                                                      \
        return old;                                                                                            \
    }

#define ACC_DEFINE_SWAP(type, instruction, letter)                                    \
    static inline type acc_compare_swap_##type(void *at, type expected, type desired) \
    {                                                                                 \
        type old;                                                                     \
        if (acc_is_private(at)) {                                                     \
            old = *(type *)at;                                                        \
            *(type *)at = old == expected ? desired : old;                            \
        } else {                                                                      \
            asm volatile(instruction " %0, [%1], %2, %3;"                             \
                         : "=" letter(old)                                            \
                         : "l"((ulong)at), letter(expected), letter(desired)          \
                         : "memory");                                                 \
        }                                                                             \
        return old;                                                                   \
    }

ACC_DEFINE_SWAP(uint, "atom.cas.b32", "r")
ACC_DEFINE_SWAP(ulong, "atom.cas.b64", "l")
ACC_DEFINE_FETCH(add, uint, +, "add.u32", "r")
ACC_DEFINE_FETCH(and, uint, &, "and.b32", "r")
ACC_DEFINE_FETCH(or, uint, |, "or.b32", "r")
ACC_DEFINE_FETCH(xor, uint, ^, "xor.b32", "r")
ACC_DEFINE_FETCH(add, ulong, +, "add.u64", "l")
ACC_DEFINE_FETCH(add_flushing, float, +, "add.f32", "f")

/* These need compute capability 3.2, and ACC_NVIDIA does not tell that from 3.0. */
#if ACC_NVIDIA > 3
ACC_DEFINE_FETCH(and, ulong, &, "and.b64", "l")
ACC_DEFINE_FETCH(or, ulong, |, "or.b64", "l")
ACC_DEFINE_FETCH(xor, ulong, ^, "xor.b64", "l")
#else
ACC_DEFINE_LOOP(and, ulong, ulong, &)
ACC_DEFINE_LOOP(or, ulong, ulong, |)
ACC_DEFINE_LOOP(xor, ulong, ulong, ^)
#endif

#if ACC_NVIDIA >= 6
ACC_DEFINE_FETCH(add, double, +, "add.f64", "d")
#else
ACC_DEFINE_LOOP(add, double, ulong, +)
#endif

/* The atomic instruction flushes subnormal operands and results to zero. That is harmless if the operand is at least
 * 2^-100: a subnormal is less than half a unit in its last place, and no sum with it is subnormal. Smaller operands use
 * compare-and-swap. */
static inline float acc_fetch_add_float(void *at, float operand)
{
    if (!(fabs(operand) < 0x1p-100f))
        return acc_fetch_add_flushing_float(at, operand);
    for (uint old = *(volatile uint *)at, seen;; old = seen) {
        uint sum = as_uint(as_float(old) + operand);
        if (sum == old || (seen = acc_compare_swap_uint(at, old, sum)) == old)
            return as_float(old);
    }
}

#define ACC_DEFINE_LOAD(type)                    \
    static inline type acc_load_##type(void *at) \
    {                                            \
        return *(volatile type *)at;             \
    }

#else

#ifdef ACC_GENERIC
#define ACC_DEFINE_SWAP(type, builtin)                                                  \
    static inline type acc_compare_swap_##type(void *at, type expected, type desired)   \
    {                                                                                   \
        if (to_global(at))                                                              \
            return builtin((volatile __global type *)to_global(at), expected, desired); \
        if (to_local(at))                                                               \
            return builtin((volatile __local type *)to_local(at), expected, desired);   \
        type old = *(type *)at;                                                         \
        *(type *)at = old == expected ? desired : old;                                  \
        return old;                                                                     \
    }
#else
#define ACC_DEFINE_SWAP(type, builtin)                                                         \
    static inline type acc_compare_swap_##type(__global void *at, type expected, type desired) \
    {                                                                                          \
        return builtin((volatile __global type *)at, expected, desired);                       \
    }
#endif

ACC_DEFINE_SWAP(uint, atomic_cmpxchg)
ACC_DEFINE_SWAP(ulong, atom_cmpxchg)

#ifdef ACC_GENERIC
#define ACC_DEFINE_NATIVE(name, type, op, builtin)                                       \
    ACC_DEFINE_LOOP(name##_anywhere, type, type, op)                                     \
    static inline type acc_fetch_##name##_##type(void *at, type operand)                 \
    {                                                                                    \
        return to_global(at) ? builtin((volatile __global type *)to_global(at), operand) \
                             : acc_fetch_##name##_anywhere_##type(at, operand);          \
    }
#else
#define ACC_DEFINE_NATIVE(name, type, op, builtin)                                \
    static inline type acc_fetch_##name##_##type(__global void *at, type operand) \
    {                                                                             \
        return builtin((volatile __global type *)at, operand);                    \
    }
#endif

ACC_DEFINE_NATIVE(add, uint, +, atomic_add)
ACC_DEFINE_NATIVE(and, uint, &, atomic_and)
ACC_DEFINE_NATIVE(or, uint, |, atomic_or)
ACC_DEFINE_NATIVE(xor, uint, ^, atomic_xor)
ACC_DEFINE_NATIVE(add, ulong, +, atom_add)
ACC_DEFINE_LOOP(and, ulong, ulong, &)
ACC_DEFINE_LOOP(or, ulong, ulong, |)
ACC_DEFINE_LOOP(xor, ulong, ulong, ^)
ACC_DEFINE_LOOP(add, float, uint, +)
ACC_DEFINE_LOOP(add, double, ulong, +)

/* OpenCL 1.2 has no atomic load. */
#define ACC_DEFINE_LOAD(type)                            \
    static inline type acc_load_##type(acc_any void *at) \
    {                                                    \
        return acc_compare_swap_##type(at, 0, 0);        \
    }

#endif

ACC_DEFINE_LOAD(uint)
ACC_DEFINE_LOAD(ulong)

/* An object of one or two bytes is updated through the aligned word that contains it. */
#define ACC_DEFINE_NARROW(type)                                                                             \
    static inline type acc_load_##type(acc_any void *at)                                                    \
    {                                                                                                       \
        return acc_load_uint((acc_any char *)at - (ulong)at % 4) >> (ulong)at % 4 * 8;                      \
    }                                                                                                       \
    static inline type acc_compare_swap_##type(acc_any void *at, type expected, type desired)               \
    {                                                                                                       \
        acc_any char *word = (acc_any char *)at - (ulong)at % 4;                                            \
        uint shift = (ulong)at % 4 * 8, old = acc_load_uint(word), seen;                                    \
        while ((type)(old >> shift) == expected &&                                                          \
               (seen = acc_compare_swap_uint(word, old, old ^ (uint)(expected ^ desired) << shift)) != old) \
            old = seen;                                                                                     \
        return old >> shift;                                                                                \
    }

ACC_DEFINE_NARROW(uchar)
ACC_DEFINE_NARROW(ushort)

#ifdef ACC_NVIDIA
#define ACC_DEFINE_STORE(type)                                \
    static inline void acc_store_##type(void *at, type value) \
    {                                                         \
        *(volatile type *)at = value;                         \
    }
#else
#define ACC_DEFINE_STORE(type)                                                             \
    static inline void acc_store_##type(acc_any void *at, type value)                      \
    {                                                                                      \
        for (type old = 0, seen; (seen = acc_compare_swap_##type(at, old, value)) != old;) \
            old = seen;                                                                    \
    }
#endif

ACC_DEFINE_STORE(uchar)
ACC_DEFINE_STORE(ushort)
ACC_DEFINE_STORE(uint)
ACC_DEFINE_STORE(ulong)
