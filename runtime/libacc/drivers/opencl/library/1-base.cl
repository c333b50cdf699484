/* The definitions that all device code relies on: the description of a launch, the context that routines receive, and
 * `acc_any`, the address space of all pointers in the user's code. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* Oclgrind ignores -w, and runs 64-bit atomic operations only under the names of the 32-bit ones. */
#ifdef ACC_OCLGRIND
#pragma clang diagnostic ignored "-Weverything"
ulong __attribute__((overloadable)) atomic_add(volatile __global ulong *, ulong);
ulong __attribute__((overloadable)) atomic_cmpxchg(volatile __global ulong *, ulong, ulong);
#define atom_add atomic_add
#define atom_cmpxchg atomic_cmpxchg
#endif

/* Only Intel's CPU runtime has this extension. Its vectoriser miscompiles some kernels that have inner loops, and so is
 * turned off. Tests that make this runtime claim to be a GPU decide for themselves. */
#if defined(cl_intel_vec_len_hint) && !defined(ACC_GENERIC)
#pragma OPENCL EXTENSION cl_intel_vec_len_hint : enable
#define __kernel __kernel __attribute__((intel_vec_len_hint(1)))
#endif

#ifdef ACC_GENERIC
#define acc_any __generic
#define ACC_ANY(type, pointer) ((type)(pointer))
#define ACC_LOCAL(type, pointer) ((volatile __local type *)(pointer))
#else
#define acc_any __global
#define ACC_ANY(type, pointer) ((type)(ulong)(pointer))
#define ACC_LOCAL(type, pointer) ((volatile __local type *)(ulong)(pointer))
#endif

/* Whether reductions use OpenCL's sub-groups. Only GPUs gain from them, and NVIDIA's have warps instead. */
#if defined(ACC_GENERIC) && !defined(ACC_NVIDIA) && \
    (defined(cl_khr_subgroups) || defined(__opencl_c_subgroups) || defined(cl_intel_subgroups))
#define ACC_SUB_GROUPS 1
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#endif

/* Wraps the address of local memory that a kernel passes to a routine. PoCL gives each work-group its own copy of a
 * local variable only where the kernel itself names it, so the optimiser must not propagate the name into the routine.
 * Adding a value that the compiler cannot know prevents that. The value is always 0. */
#ifdef ACC_GENERIC
#define ACC_LENT(pointer) (pointer)
#else
#define ACC_LENT(pointer) ((pointer) + get_work_dim() / 4)
#endif

/* Converts a device address to a pointer. Casting through __global lets the compiler use instructions for global
 * memory. NVIDIA's compiler infers the address space by itself, and that inference may loop forever if a __global
 * pointer made from an integer is converted to a generic one. So no code for NVIDIA may do that. */
#ifdef ACC_NVIDIA
#define ACC_AT(type, address) ((type)(address))
#else
#define ACC_AT(type, address) ((type)(__global char *)(address))
#endif

typedef struct {
    ulong gangs[3];
    ulong partial_bytes, gang_bytes, lane_bytes;
    ulong heap, heap_bytes;
} acc_launch;

/* The first argument of every routine. */
typedef struct {
    acc_launch shape;
    acc_globals addresses;
    ulong gang;
    uint heap_shard;
#ifdef ACC_QUEUE
    uint has_stopped;
#endif
} acc_context;

#define acc_on_device(type) ((int)((ulong)ACC_DEVICE_TYPES >> min((uint)(type), 63u) & 1))

/* Orders this work-item's memory accesses as the whole device sees them. */
static inline void acc_fence(void)
{
#if defined(ACC_NVIDIA)
    asm volatile("membar.gl;" ::: "memory");
#elif defined(ACC_GENERIC)
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
#else
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
