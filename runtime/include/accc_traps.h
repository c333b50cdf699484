/* Under -Ktrap, accc includes this file ahead of each source file. It enables the floating-point traps in ACCC_TRAPS
 * before main runs, and threads inherit them. It calls no function, so the link needs no extra option or library. */
#if defined(ACCC_TRAPS) && !defined(__ASSEMBLER__) && !defined(__GFORTRAN__)

#if !defined(__x86_64__) && !defined(__i386__)
#error "-Ktrap works on x86 only; call feenableexcept instead"
#endif

__attribute__((constructor)) static void __accc_enable_traps(void)
{
    unsigned short x87;
    unsigned sse;
    __asm__ __volatile__("fnclex; fnstcw %0; stmxcsr %1" : "=m"(x87), "=m"(sse));
    x87 &= 0xffff & ~(ACCC_TRAPS);
    sse &= ~(ACCC_TRAPS * 1U << 7);
    __asm__ __volatile__("fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse));
}

#endif
