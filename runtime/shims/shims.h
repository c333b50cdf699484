/* The functions that libacc provides for the shims. A shim is code that accc links into a program to intercept its
 * calls of the C library or MPI. */
#ifndef ACCC_SHIMS_H
#define ACCC_SHIMS_H

#include <stdbool.h>
#include <stddef.h>

struct sigaction;

/* Ends the program with an error about a call of `routine`. */
_Noreturn void accc_shim_fail(const char *routine, const char *message);

/* ---- Managed memory: these are in libacc_managed ---- */

/* `alignment` is a power of two. Null when memory has run out. */
void *accc_managed_allocate(size_t bytes, size_t alignment, bool is_zeroed);
/* Whether an address is anywhere in the managed heap. */
bool accc_managed_contains(const void *address);
void accc_managed_free(void *block);
size_t accc_managed_usable_bytes(const void *block);

/* Brings these bytes back from any device, so that a system call can read them, or write them too. Does nothing outside
 * the managed heap. */
void accc_managed_bring_home(const void *start, size_t bytes, bool is_for_writing);
/* The same for the whole heap. Returns whether any of it had to be brought back or unprotected. */
bool accc_managed_bring_all_home(void);
/* From now on, managed memory comes back to the host as soon as a device has used it. This is for a process whose calls
 * do not go through the shims. */
void accc_managed_keep_at_home(void);
/* Changes whenever a device takes managed memory from the host. */
unsigned long accc_managed_epoch(void);
/* Stands in for sigaction on SIGSEGV once libacc has installed its own handler. Until then it does nothing and returns
 * false. */
bool accc_managed_replace_handler(const struct sigaction *action, struct sigaction *old);

/* Returns the "twin" of an object in the managed heap: ordinary memory that is used in its place until its block is
 * freed. A new twin is a copy of the object; or if `stack_bytes` is not 0, it is a fresh stack of that size. */
void *accc_managed_twin(void *object, size_t bytes, size_t stack_bytes);
/* Frees the twins of objects in this range. Does nothing outside the managed heap. */
void accc_managed_forget_twins(void *start, size_t bytes);

/* ---- Staging: copying through ordinary memory ---- */

/* accc_managed_contains, for a program that may not have libacc_managed. */
bool accc_is_managed(const void *address);

/* Whether this address must not be passed to another library, such as MPI. That is so for the memory of any device, and
 * for managed memory that a device may take. It does not start a device. */
bool accc_needs_staging(const void *address);

/* Whether it is device memory that CUDA knows, and that is up to date there. */
bool accc_is_cuda_memory(const void *address);

/* Zeroed memory that is never managed. Null if memory has run out. */
void *accc_stage_allocate(size_t bytes);
void accc_stage_free(void *memory);

/* Synchronous copies from and to an address that needs staging. If `mask` is not null, only the bytes whose mask byte
 * is not 0 are written. */
void accc_stage_read(const char *routine, void *to, const void *from, size_t bytes);
void accc_stage_write(const char *routine, void *to, const void *from, size_t bytes, const char *mask);

#endif
