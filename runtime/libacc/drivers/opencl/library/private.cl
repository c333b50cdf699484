/* ACC_SMALL_ARRAY goes before the declaration of a small private array, to avoid a fault in LLVM 15. On a CPU it may
 * vectorise a loop over the array with vectors that are longer than the array, and then ignore other loops' stores to
 * it. LLVM rounds an object's size up to its alignment, so a large alignment prevents this. */
#ifdef ACC_GENERIC
#define ACC_SMALL_ARRAY
#else
#define ACC_SMALL_ARRAY __attribute__((aligned(256)))
#endif
