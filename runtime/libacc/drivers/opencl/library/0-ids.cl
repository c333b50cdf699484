/* The functions that give a work-item's position in the launch. NVIDIA's own versions read registers that only its
 * OpenCL driver sets. These replacements let the same program run under OpenCL and CUDA. They assume that the launch
 * has no global offset, which is always so there. */
#ifdef ACC_NVIDIA

#define ACC_DEFINE_PLACE(function, name)                                                                 \
    uint acc_##name##_x(void) __asm("llvm.nvvm.read.ptx.sreg." #name ".x");                              \
    uint acc_##name##_y(void) __asm("llvm.nvvm.read.ptx.sreg." #name ".y");                              \
    uint acc_##name##_z(void) __asm("llvm.nvvm.read.ptx.sreg." #name ".z");                              \
    static inline size_t function(uint dimension)                                                        \
    {                                                                                                    \
        return dimension == 0 ? acc_##name##_x() : dimension == 1 ? acc_##name##_y() : acc_##name##_z(); \
    }

ACC_DEFINE_PLACE(acc_group_id, ctaid)
ACC_DEFINE_PLACE(acc_group_count, nctaid)

#define get_group_id acc_group_id
#define get_num_groups acc_group_count
#define get_global_id ACC_NARROW_ID
#define get_global_size(d) ((size_t)((uint)get_num_groups(d) * (uint)get_local_size(d)))

#endif

#define ACC_NARROW_ID(d) ((size_t)((uint)get_group_id(d) * (uint)get_local_size(d) + (uint)get_local_id(d)))
