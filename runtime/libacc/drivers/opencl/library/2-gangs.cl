/* Gangs and their lanes: a work-item's identity, its share of loops and scratch memory, barriers, and reductions across
 * lanes. */

/* A loop's step, written so that the compiler knows that it is not 0. Otherwise the optimiser may split off an endless
 * loop for that case, and PoCL miscompiles barriers in a kernel that has one. */
#ifdef ACC_NVIDIA
#define ACC_STEP(size) (size)
#else
#define ACC_STEP(size) ((size) ? (size) : 1)
#endif

/* Keeps a loop from being vectorised. On a CPU, LLVM's vectoriser may wrongly use a quotient from a lane whose
 * condition was false. It does not vectorise any loop that has a volatile access. */
#ifdef ACC_GENERIC
#define ACC_NO_SIMD (void)0
#else
#define ACC_NO_SIMD acc_no_simd()
static inline void acc_no_simd(void)
{
    volatile int kept = 0;
}
#endif

/* Declares a work-item's lane and gang, where each work-group is one gang. acc_mask has a bit for each of the gang's
 * lanes in this warp. acc_is_whole says that all lanes of the warp synchronise together, which takes far fewer
 * instructions. */
#define ACC_GROUP_GANGS                                                                                \
    enum { acc_is_warp = 0 };                                                                          \
    const uint acc_lanes = get_local_size(0) * get_local_size(1) * get_local_size(2);                  \
    const uint acc_lane =                                                                              \
        get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
    const uint acc_group_lanes = acc_lanes, acc_group_lane = acc_lane;                                 \
    const bool acc_is_whole = acc_lanes >= 32;                                                         \
    const uint acc_mask = acc_lanes < 32 ? (1u << acc_lanes) - 1 : ~0u;                                \
    const ulong acc_gang =                                                                             \
        get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)); \
    const ulong acc_gangs = acc_shape.gangs[0] * acc_shape.gangs[1] * acc_shape.gangs[2]

#define __acc_lane acc_lane
#define __acc_gangs acc_gangs

/* A team is a group of lanes that takes iterations of its own. Inside a loop that uses teams, acc_lanes and related
 * names describe the team. Each row of a work-group is one team. Without warps, a work-group has only one row. */
#define ACC_TEAM (acc_gang * get_local_size(1) + get_local_id(1))
#define ACC_TEAMS (acc_gangs * get_local_size(1))

#ifdef ACC_NVIDIA

#define ACC_JOIN_TEAM(lanes)                                \
    enum { acc_is_warp = 1 };                               \
    const uint acc_lanes = lanes;                           \
    const uint acc_lane = acc_group_lane & (acc_lanes - 1); \
    const uint acc_mask = ~0u >> (32 - min(acc_lanes, 32u)) << (acc_group_lane - acc_lane) % 32

/* Starts iteration `at` of a loop that ends at `end`. If all teams take the same branches (`are_alike`) and each team
 * of the warp still has an iteration, the whole warp can synchronise together. */
#define ACC_START_ITERATION(are_alike, at, end) \
    const bool acc_is_whole = acc_lanes >= 32 || ((are_alike) && ((at) | (31 >> (31 - clz(acc_lanes)))) < (end))

#else

#define ACC_JOIN_TEAM(lanes) (void)0
#define ACC_START_ITERATION(are_alike, at, end) (void)0

#endif

/* The width of a work-group that is one plane of 256 work-items, as kernels that stage arrays need; else 0. */
#define ACC_BLOCK_WIDTH (acc_lanes == 256 && get_local_size(2) == 1 ? (int)get_local_size(0) : 0)

/* OpenCL C cannot limit a kernel's registers. So this leaves a comment in the PTX, for the CUDA backend to act on. */
#ifdef ACC_NVIDIA
#define ACC_FIT_TWO_GROUPS asm volatile("// acc: fit two groups")
#else
#define ACC_FIT_TWO_GROUPS (void)0
#endif

/* The width of a work-group that is one row, as kernels that transpose need; else 0. */
#define ACC_ROW_WIDTH (acc_lanes == get_local_size(0) ? (int)acc_lanes : 0)

/* Replaces get_global_id in a kernel with ACCC_KERNEL_ONE_STEP, on devices whose ids have only 32 bits. Such a kernel
 * has no scratch memory, so the three scratch sizes carry the command's offsets instead. */
#define ACC_WIDE_ID(d) \
    (((d) == 0 ? acc_shape.partial_bytes : (d) == 1 ? acc_shape.gang_bytes : acc_shape.lane_bytes) + ACC_NARROW_ID(d))

#define ACC_PARTIALS (acc_scratch + 64)
#define ACC_GANG_SCRATCH (ACC_PARTIALS + acc_gangs * acc_shape.partial_bytes + acc_gang * acc_shape.gang_bytes)
#define ACC_LANE_SCRATCH                                                           \
    (ACC_PARTIALS + acc_gangs * (acc_shape.partial_bytes + acc_shape.gang_bytes) + \
     (acc_gang * acc_group_lanes + acc_group_lane) * acc_shape.lane_bytes)

static inline ulong acc_gang_id(__private const acc_context *acc, int dimension)
{
    __private const ulong *sizes = acc->shape.gangs;
    if (sizes[1] == 1 && sizes[2] == 1)
        return dimension ? 0 : acc->gang;
    return acc->gang / (dimension > 0 ? sizes[0] : 1) / (dimension > 1 ? sizes[1] : 1) % sizes[dimension];
}

/* Where a gang's block of iterations starts. Long blocks start on a multiple of 32, so lanes read whole cache lines. */
static inline ulong acc_block_start(ulong trips, ulong gang, ulong gangs)
{
    ulong each = trips / gangs;
    ulong start = gang * each + min(gang, trips - each * gangs);
    return each >= 256 && gang < gangs ? start & ~31UL : start;
}

#define ACC_GROUP_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* ACC_COMBINE reduces `value` across the lanes, and gives every lane the total. `combined` is the reduction's
 * operation, as an expression in acc_a and acc_b. The kernel must declare acc_slots, with room for ACC_SLOTS values.
 * The order of operations is fixed, so totals are the same from run to run. */
#ifdef ACC_NVIDIA

#define ACC_BARRIER                                                       \
    do {                                                                  \
        if (!acc_is_warp || acc_lanes > 32)                               \
            ACC_GROUP_BARRIER;                                            \
        else if (acc_is_whole)                                            \
            asm volatile("bar.warp.sync -1;" ::: "memory");               \
        else                                                              \
            asm volatile("bar.warp.sync %0;" ::"r"(acc_mask) : "memory"); \
    } while (0)

#define ACC_SLOTS 8
#define ACC_ADMIT_LANES

#define ACC_SHUFFLE(type, mode, to, from, place, mask)                                                \
    do {                                                                                              \
        union {                                                                                       \
            type whole;                                                                               \
            uint words[(sizeof(type) + 3) / 4];                                                       \
        } acc_parts;                                                                                  \
        acc_parts.whole = from;                                                                       \
        for (uint acc_word = 0; acc_word < (sizeof(type) + 3) / 4; acc_word++)                        \
            asm volatile("shfl.sync." mode ".b32 %0, %0, %1, %2, %3;"                                 \
                         : "+r"(acc_parts.words[acc_word])                                            \
                         : "r"((uint)(place)), "r"((32 - min(acc_lanes, 32u)) << 8 | 31), "r"(mask)); \
        to = acc_parts.whole;                                                                         \
    } while (0)

#define ACC_COMBINE_IN_WARP(type, combined, mask)                                                  \
    do {                                                                                           \
        _Pragma("unroll 1") for (uint acc_step = min(acc_lanes, 32u) / 2; acc_step; acc_step /= 2) \
        {                                                                                          \
            ACC_SHUFFLE(type, "down", acc_b, acc_a, acc_step, mask);                               \
            acc_a = combined;                                                                      \
        }                                                                                          \
        if (acc_lanes - 2 < 32)                                                                    \
            ACC_SHUFFLE(type, "idx", acc_a, acc_a, 0, mask);                                       \
    } while (0)

#define ACC_COMBINE(type, value, combined)                                              \
    do {                                                                                \
        type acc_a = value, acc_b;                                                      \
        if (acc_is_whole)                                                               \
            ACC_COMBINE_IN_WARP(type, combined, ~0u);                                   \
        else                                                                            \
            ACC_COMBINE_IN_WARP(type, combined, acc_mask);                              \
        if (acc_lanes > 32) {                                                           \
            __local type *acc_totals = (__local type *)acc_slots;                       \
            if (acc_lane % 32 == 0)                                                     \
                acc_totals[acc_lane / 32] = acc_a;                                      \
            barrier(CLK_LOCAL_MEM_FENCE);                                               \
            acc_a = acc_totals[0];                                                      \
            _Pragma("unroll") for (uint acc_warp = 1; acc_warp < ACC_SLOTS; acc_warp++) \
            {                                                                           \
                if (acc_warp >= acc_lanes / 32)                                         \
                    break;                                                              \
                acc_b = acc_totals[acc_warp];                                           \
                acc_a = combined;                                                       \
            }                                                                           \
            barrier(CLK_LOCAL_MEM_FENCE);                                               \
        }                                                                               \
        value = acc_a;                                                                  \
    } while (0)

/* Returns true in the last gang to get here, which then sees everything that the others stored. `verdict` is a local
 * variable through which lane 0 tells the gang's other lanes. */
static inline bool acc_is_last_gang(__global char *scratch, uint lane, ulong gangs, __local uint *verdict)
{
    volatile __global uint *arrived = (volatile __global uint *)scratch;
    ACC_GROUP_BARRIER;
    if (lane == 0) {
        acc_fence();
        *verdict = atomic_inc(arrived) == gangs - 1;
        if (*verdict) {
            *arrived = 0;
            acc_fence();
        }
    }
    ACC_GROUP_BARRIER;
    return *verdict;
}

#else

/* A kernel whose gangs have one lane declares its own acc_is_alone, which hides this one. Its barriers then become
 * fences, because PoCL 5 crashes on some barriers under conditions. */
enum { acc_is_alone = 0 };
#define ACC_MEET(memory) (acc_is_alone ? mem_fence(memory) : barrier(memory))

/* The return is never taken, but it makes the compiler assume that lanes can diverge. Otherwise PoCL 7 adds barriers of
 * its own to loops, and in a work-group of one work-item it runs the code before them twice. */
#define ACC_ADMIT_LANES                  \
    if (acc_is_alone && get_local_id(0)) \
    return

#define ACC_BARRIER ACC_MEET(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ACC_SLOTS 256

#ifndef ACC_SUB_GROUPS

/* One level of the reduction tree: each of the first `width` lanes combines every `width`th total below `count` into
 * its own. A lane reloads its own total from memory, because PoCL 3.1 may assume that a sum of constants is the same in
 * all lanes, and keep only one lane's value across a barrier. */
#define ACC_FOLD(width, count, combined)                                                       \
    if (acc_lane < (width)) {                                                                  \
        acc_a = acc_totals[acc_lane];                                                          \
        for (uint acc_other = acc_lane + (width); acc_other < (count); acc_other += (width)) { \
            acc_b = acc_totals[acc_other];                                                     \
            acc_a = combined;                                                                  \
        }                                                                                      \
        acc_totals[acc_lane] = acc_a;                                                          \
    }                                                                                          \
    ACC_MEET(CLK_LOCAL_MEM_FENCE)

/* The tree has only two levels, so that no barrier is inside a loop. CPU drivers compile such loops slowly. */
#define ACC_COMBINE(type, value, combined)                    \
    do {                                                      \
        __local type *acc_totals = (__local type *)acc_slots; \
        type acc_a, acc_b;                                    \
        acc_totals[acc_lane] = value;                         \
        ACC_MEET(CLK_LOCAL_MEM_FENCE);                        \
        ACC_FOLD(16, acc_lanes, combined);                    \
        ACC_FOLD(1, min(acc_lanes, 16u), combined);           \
        value = acc_totals[0];                                \
        ACC_MEET(CLK_LOCAL_MEM_FENCE);                        \
    } while (0)

#endif

#endif
