/* For sizes that ThreadSanitizer would take long over, and learn nothing from. */
#ifndef TEST_RUNTIME_SUPPORT_SIZES_H
#define TEST_RUNTIME_SUPPORT_SIZES_H

#ifdef __SANITIZE_THREAD__
#define LARGE_OR(large, small) (small)
#else
#define LARGE_OR(large, small) (large)
#endif

#endif
