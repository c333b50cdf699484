/* Put before the declaration of a small private array. On a CPU, LLVM 15 may vectorise a loop over it with vectors that
 * are longer than the array, and then ignores the stores of other loops to that array. It rounds an
 * object's size up to its alignment, so a large one keeps it from that. */
#ifdef ACC_GENERIC
#define ACC_SMALL_ARRAY
#else
#define ACC_SMALL_ARRAY __attribute__((aligned(256)))
#endif
