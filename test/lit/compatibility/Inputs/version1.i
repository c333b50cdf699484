# 0 "stored.c"
# 1 "<accc>" 3
/* How generated code reaches libacc. Users' objects outlive a release, so this interface only grows: constants keep
 * their values, functions their meaning, and a struct gains fields only at its end, read only when the module's
 * version has them. The compiler pastes this file, less its preprocessor lines, into what it generates: it must be
 * C89, include nothing and use no macro. */

enum { ACCC_ABI_VERSION = 1 };

enum {
    ACCC_TARGET_HOST = 1,
    ACCC_TARGET_MULTICORE = 2,
    ACCC_TARGET_OPENCL = 4,
    ACCC_TARGET_SEPARATE = 8, /* with MULTICORE: the pool works on its own copy of the data */
    ACCC_TARGET_MANAGED = 16  /* with OPENCL: heap data needs no data clause */
};

/* The values of acc_async_noval and acc_async_sync. */
enum { ACCC_ASYNC_NOVAL = -1, ACCC_ASYNC_SYNC = -2 };

/* ---- Modules: one for each object file ---- */

/* An OpenCL C function. Symbols are unique across a program: those of static things carry a hash of their module. */
struct accc_routine {
    const char *name;
    const char *symbol;
    const char *source;       /* null if the module only calls it */
    const char *const *needs; /* symbols of the routines and globals that it uses directly, then null */
    unsigned flags;           /* ACCC_KERNEL_USES_HEAP, or 0 */
};

enum {
    ACCC_GLOBAL_WRITTEN = 1, /* by some routine of this module */
    ACCC_GLOBAL_POINTER = 2, /* its device copy must point to the device's copy of its target */
    ACCC_GLOBAL_RESIDENT = 4 /* a constant, or static inside device code: copied in on first use, and kept */
};

/* A variable of static storage that routines use. If it is absent at a launch that needs it, and not resident, it is
 * copied in for that launch, and out again if written. Several modules may list the same symbol. */
struct accc_global {
    const char *name;
    const char *symbol;
    void *host;
    unsigned long bytes; /* 0 if its type is incomplete in this module */
    unsigned flags;
};

/* With ACCC_TARGET_MANAGED, OpenCL code that loads or stores pointers uses these three globals, for their device
 * addresses alone: where the host's managed heap starts, and where the device's mirror of it starts and ends. Such a
 * kernel may reach all of that heap. */
extern char accc_managed_heap, accc_managed_mirror, accc_managed_mirror_end;

struct accc_module {
    unsigned version; /* always the first field */
    unsigned targets; /* every kernel also has CPU code, whatever these are */
    const char *file;
    const char *declarations; /* OpenCL C: guarded types, and prototypes of the routines defined here; or null */
    const struct accc_routine *routines;
    const struct accc_global *globals;
    struct accc_kernel *const *kernels;
    unsigned routine_count, global_count, kernel_count;
    void *state; /* the runtime's; starts null */
};

/* From a constructor and a destructor of the object file. */
void accc_register(struct accc_module *module);
void accc_unregister(struct accc_module *module);
/* From a constructor that accc links into programs: the targets of the link line, which count when no module is
 * registered. */
void accc_link_targets(unsigned targets);

struct accc_site {
    struct accc_module *module;
    const char *file;
    const char *function;
    int line;
};

/* ---- Data ---- */

enum {
    /* What a clause does. `create` and `delete` are none of these, `copy` is the first two, `update device` is IN and
     * `update self` is OUT. */
    ACCC_MAP_IN = 1,
    ACCC_MAP_OUT = 2,
    ACCC_MAP_PRESENT = 4,
    ACCC_MAP_NO_CREATE = 8,
    ACCC_MAP_ATTACH = 16, /* only attach `pointer`, or on exit detach it */
    /* Modifiers. */
    ACCC_MAP_ZERO = 32,
    ACCC_MAP_ALWAYS_IN = 64,
    ACCC_MAP_ALWAYS_OUT = 128,
    ACCC_MAP_CAPTURE = 256,
    ACCC_MAP_FINALIZE = 512,
    ACCC_MAP_IF_PRESENT = 1024,
    /* No clause asked for it. If any part of it is present, that part serves and nothing is mapped. Implicit maps of
     * one construct that overlap each other are mapped as their union. */
    ACCC_MAP_IMPLICIT = 2048,
    ACCC_MAP_DEVICE_RESIDENT = 4096,
    ACCC_MAP_LINK = 8192,
    ACCC_MAP_DEVICEPTR = 16384 /* accc_declare only: a pointer whose value is a device address, copied in as it is */
};

struct accc_dimension {
    long lower, length;
    unsigned long stride; /* bytes from one element to the next */
    int is_indirect;      /* its elements are pointers, and the next dimension indexes their targets */
};

/* One item of a clause. Several of one directive may name the same bytes: their effects add up. */
struct accc_map {
    const char *name; /* as written */
    unsigned flags;
    unsigned rank;
    const struct accc_dimension *dimensions; /* outermost first; they need not describe contiguous memory */
    void *base;                              /* the object, or element 0 of the first dimension */
    unsigned long bytes;                     /* of the object, when rank is 0 */
    void *pointer; /* where the pointer that holds `base` lives, attached if that place is present; or null */
};

/* A data or compute construct in progress, on its function's stack. */
struct accc_region {
    unsigned target; /* set by accc_region_begin: ACCC_TARGET_HOST, _MULTICORE or _OPENCL */
    void *state[15];
};

enum {
    ACCC_REGION_COMPUTE = 1,
    ACCC_REGION_LOCAL = 2,  /* `if` was false or `self` true: map nothing, and run kernels on the calling thread */
    ACCC_REGION_CHAINED = 4 /* its kernels may still be running when it ends, until the thread calls accc_end_chain */
};

/* The target of the calling thread's current device, as in struct accc_region. */
unsigned accc_current_target(const struct accc_site *site);

/* The maps stay alive and unchanged until the region ends. The end is on the same queue as the beginning. */
void accc_region_begin(struct accc_region *region, const struct accc_site *site, unsigned flags, int async,
                       const struct accc_map *maps, unsigned count);
void accc_region_end(struct accc_region *region);
/* Waits for the queue on which it began, if any. */
void accc_region_wait(struct accc_region *region);
/* A cleanup function. */
void accc_end_chain(void *unused);

void accc_enter_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
void accc_exit_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
void accc_update(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
/* A declare directive at file scope, from the constructor. The maps are copied, and each device gets them when it
 * starts, for good. What they copy in is the value at this call. */
void accc_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count);

/* host_data: the device address of `base`, found through `inside`. */
void *accc_use_device(const struct accc_site *site, const char *name, const void *base, const void *inside,
                      int if_present);

/* A scalar that the host computes with between the kernels of one region. `read` gives the device's value if the
 * variable is present and else the host's, and `write` stores to the same place. Both keep the queue's order. */
void accc_scalar_read(struct accc_region *region, const void *variable, void *value, unsigned long bytes);
void accc_scalar_write(struct accc_region *region, void *variable, const void *value, unsigned long bytes);

/* For guards. A table of pointers has entries in the bytes from `first` to `last`, each to a row whose bytes from
 * `start` to `end` are used; a plain pointer is its own only row. The rows are those that the region's device sees. */
int accc_rows_are_distinct(struct accc_region *region, const void *base, int is_table, long first, long last,
                           long start, long end);
/* Whether no row of the one overlaps a row of the other. */
int accc_rows_are_apart(struct accc_region *region, const void *base, int is_table, long first, long last, long start,
                        long end, const void *other_base, int other_is_table, long other_first, long other_last,
                        long other_start, long other_end);
/* Whether two sections of one dimension share no byte. An empty one may stand for more, and so is not apart. */
int accc_sections_are_apart(const struct accc_map *map, const struct accc_map *other);

/* ---- Queues and devices ---- */

/* `queues` is null for all of them, and `device` negative for the current one. */
void accc_wait(const struct accc_site *site, int async, int device, const int *queues, unsigned count);
/* `type` is a device_type name in lower case, or null for the current type. */
void accc_init(const struct accc_site *site, const char *type, int has_number, int number);
void accc_shutdown(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_device(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_default_async(const struct accc_site *site, int async);

/* ---- Kernels ---- */

/* A kernel's arguments are one struct. Each field but a value is a struct accc_pointer, whose `base` the kernel uses
 * once the runtime has translated it, in a copy of the struct or in the struct itself. */
struct accc_pointer {
    void *base;
    const void *inside;  /* the address to look up: the start of the section if one is known, else `base` */
    unsigned long bytes; /* how much from `inside` the kernel may use, if known; any present part of it will do */
};

enum {
    ACCC_PARAMETER_VALUE,
    /* A host address. Null stays null and a device address stays as it is. Data mapped as `p[lower:n]` is also found
     * by `p` itself. Otherwise absence is an error that names the variable and the clause to add. */
    ACCC_PARAMETER_MAPPED,
    ACCC_PARAMETER_MAYBE_MAPPED, /* the same, but absence leaves the host address */
    /* Null unless a data directive or API call made it present; the kernel then uses a value passed beside it. Shared
     * memory too must tell the two apart in an async launch. */
    ACCC_PARAMETER_IF_PRESENT,
    ACCC_PARAMETER_DEVICE, /* a device address already */
    /* `bytes` from `inside` are copied at the launch, for the kernel to read; `base` keeps its distance from them. */
    ACCC_PARAMETER_SNAPSHOT,
    /* The same, and copied back before the launch returns, which therefore waits for the kernel. */
    ACCC_PARAMETER_RESULT
};

struct accc_parameter {
    const char *name;
    unsigned kind;
    unsigned offset, bytes; /* of the field */
};

/* What one call of a CPU kernel is to do. */
struct accc_gang {
    unsigned long index, count;   /* among all gangs */
    unsigned long id[3], size[3]; /* the same by gang dimension; dimension 1 varies fastest */
    void *partial;                /* this gang's partial results, aligned to 64 bytes */
    void *scratch;                /* this gang's alone during the call, aligned to 64 bytes */
};

enum {
    ACCC_KERNEL_ANY_GANGS = 1,     /* all its work is in one gang loop, so it may run with fewer gangs than asked for */
    ACCC_KERNEL_UNEVEN = 2,        /* iterations may differ in cost */
    ACCC_KERNEL_ONE_LANE = 4,      /* OpenCL: work-groups of one work-item */
    ACCC_KERNEL_USES_HEAP = 8,     /* OpenCL: its own code may allocate; routines say so for theirs */
    ACCC_KERNEL_WARP_GANGS = 16,   /* OpenCL: each gang is a warp or a part of one, where the device has them */
    ACCC_KERNEL_COSTLY_GANGS = 32, /* OpenCL: a gang has much to do besides its iterations */
    ACCC_KERNEL_ONE_STEP =
        64 /* OpenCL: the grid has exact trips and no scratch memory, and needs a work-item for each */
};

struct accc_kernel {
    const struct accc_site *site;
    const struct accc_parameter *parameters;
    unsigned parameter_count;
    unsigned argument_bytes;

    unsigned cpu_flags;
    void (*run)(const void *arguments, const struct accc_gang *gang);
    /* Null, or called once after every gang, with their partial results in order, `stride` bytes apart. */
    void (*finish)(const void *arguments, void *partials, unsigned long count, unsigned long stride);

    /* docs/abi.md gives the OpenCL calling convention. `source` is null without that target. */
    unsigned opencl_flags;
    unsigned grid_rank; /* 1 to 3: that many loops are spread over all work-items. 0: a gang is a work-group */
    const char *symbol;
    const char *source;
    const char *const *needs;

    void *state; /* the runtime's; starts null */
};

/* Any shape gives the right result; these steer the choice. */
struct accc_shape {
    long gangs[3];               /* from num_gangs or the compiler; 0 leaves it to the runtime */
    long workers, vector_length; /* likewise */
    /* Iterations, or -1 if unknown. On the CPU, [0] is of the gang loop. For an OpenCL grid, of each dimension. For
     * other OpenCL kernels, [0] is of the gang loop and [1] of the longest loop that lanes share. */
    long trips[3];
    long work;                   /* rough operations in one iteration of the gang loop or grid, or -1 if unknown */
    unsigned long partial_bytes; /* for each gang; 0 without reductions */
    unsigned long gang_bytes;    /* scratch memory for each gang */
    unsigned long lane_bytes;    /* and, in OpenCL, for each work-item */
    long row_lanes;              /* for a grid's work-groups, along dimension 0; 0 leaves it to the runtime */
};

/* Runs or queues a kernel on the region's device. `shape` is for the region's target. */
void accc_launch(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                 const struct accc_shape *shape);

/* Data larger than this cannot stay in the processor's caches. */
long accc_cache_bytes(void);

/* For routines on the CPU: the gang that the calling thread is running, or gang 0 of 1 outside any kernel. */
const struct accc_gang *accc_gang_self(void);
/* The same routines' view of a global: the device's copy, if the thread is running a kernel in separate memory and
 * there is one; else `host`. */
void *accc_global_address(const void *host);
/* Whether the calling thread is running a kernel for a device other than the host. */
int accc_on_device(void);

/* Atomic operations on objects too wide for the processor's own. Every object file shares the one lock. */

__attribute__((weak, visibility("default"))) char __acc_wide_atomic_lock;

static __inline__ __attribute__((unused)) void __acc_lock(void)
{
    while (__atomic_test_and_set(&__acc_wide_atomic_lock, 2 /* acquire */))
        continue;
}

static __inline__ __attribute__((unused)) void __acc_unlock(void)
{
    __atomic_clear(&__acc_wide_atomic_lock, 3 /* release */);
}

/* Dividing a loop between gangs. Like every file here, this is pasted into preprocessed C89, so it uses no macro. */

/* Where a gang's block starts. Long blocks start on a multiple of 16, so that gangs seldom share a cache line. */
static __inline__ __attribute__((unused)) unsigned long __acc_block_start(unsigned long trips, unsigned long gang,
                                                                          unsigned long gangs)
{
    unsigned long each = trips / gangs;
    unsigned long extra = trips % gangs;
    unsigned long start = gang * each + (gang < extra ? gang : extra);
    return each >= 256 && gang < gangs ? start & ~15UL : start;
}

/* fmax and fmin as selections, which the host compiler vectorises without -ffast-math. The `_number` forms are for a
 * first argument that is never a NaN, and are one instruction. */

static __inline__ __attribute__((always_inline, unused)) double __acc_fmax_number(double a, double b)
{
    return b > a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmin_number(double a, double b)
{
    return b < a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fmaxf_number(float a, float b)
{
    return b > a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fminf_number(float a, float b)
{
    return b < a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmax(double a, double b)
{
    double larger = __acc_fmax_number(a, b);
    return a != a ? b : larger;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmin(double a, double b)
{
    double smaller = __acc_fmin_number(a, b);
    return a != a ? b : smaller;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fmaxf(float a, float b)
{
    float larger = __acc_fmaxf_number(a, b);
    return a != a ? b : larger;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fminf(float a, float b)
{
    float smaller = __acc_fminf_number(a, b);
    return a != a ? b : smaller;
}

/* A pointer that a kernel has set, as the host knows it. */

extern void *__acc_host_address(void *device) __asm__("acc_hostptr");

/* It may be one past the end of its array, or may point to data that only the device has. */
static __inline__ __attribute__((unused)) void *__acc_host_pointer(void *device)
{
    char *host = device ? (char *)__acc_host_address(device) : 0;
    if (host || !device)
        return host;
    host = (char *)__acc_host_address((char *)device - 1);
    return host ? host + 1 : device;
}

/* Asking for memory ahead of a long loop, into the second-level cache. */

static __inline__ __attribute__((always_inline, unused)) void __acc_prefetch(const char *start, int bytes)
{
    int at;
    for (at = 0; at < bytes; at += 64)
        __builtin_prefetch(start + at, 0, 2);
}

static struct accc_module __acc_module;
static const struct accc_site __acc_site_0 = {&__acc_module, "stored.c", "", 16};
static const struct accc_site __acc_site_1 = {&__acc_module, "stored.c", "main", 31};
static const struct accc_site __acc_site_2 = {&__acc_module, "stored.c", "main", 32};
static const struct accc_site __acc_site_3 = {&__acc_module, "stored.c", "main", 35};
static const struct accc_site __acc_site_4 = {&__acc_module, "stored.c", "main", 38};
static const struct accc_site __acc_site_5 = {&__acc_module, "stored.c", "main", 49};
static const struct accc_site __acc_site_6 = {&__acc_module, "stored.c", "main", 50};
static const struct accc_site __acc_site_7 = {&__acc_module, "stored.c", "main", 52};
static struct accc_kernel __acc_kernel_main_33_1;
struct __acc_arguments_main_33_1 {
    struct accc_pointer offsets_0;
    struct accc_pointer items_1;
};
static struct accc_kernel __acc_kernel_main_36_2;
struct __acc_arguments_main_36_2 {
    struct accc_pointer vector_0;
    struct accc_pointer sum_1;
};
static struct accc_kernel __acc_kernel_main_39_3;
struct __acc_arguments_main_39_3 {
    struct accc_pointer items_0;
    struct accc_pointer bins_1;
};
static struct accc_kernel __acc_kernel_main_51_4;
struct __acc_arguments_main_51_4 {
    struct accc_pointer items_0;
};
# 0 "stored.c"
# 0 "<command-line>"
# 1 "/usr/include/stdc-predef.h" 1 3 4
# 62 "/usr/include/stdc-predef.h" 3 4

# 0 "<command-line>" 2
# 1 "stored.c"


int printf(const char *format, ...);
void *malloc(unsigned long bytes);
void free(void *block);
double sqrt(double value);

enum { COUNT = 1000 };

struct vector {
    int count;
    double *items;
};

static double factor = 2;
                                  

                       
static double scaled(double value)
{
    return factor * value;
}

int main(void)
{
    static double items[COUNT];
    struct vector vector = {COUNT, items};
    double sum = 0;
    int bins[4] = {0, 0, 0, 0};
    int offsets[2] = {1, 3};

# 31 "stored.c" 3
    {
        struct accc_map __acc_maps_1[2];
        struct accc_dimension __acc_dimensions_1[1];
        int __acc_queue = ACCC_ASYNC_SYNC;
        __acc_maps_1[0] = (struct accc_map){"vector", ACCC_MAP_IN, 0, 0, (void *)&vector, sizeof(vector), 0};
        __acc_dimensions_1[0] = (struct accc_dimension){0L, 1000L, 8UL, 0};
        __acc_maps_1[1] = (struct accc_map){"vector.items[0:COUNT]", 0, 1, &__acc_dimensions_1[0], (void *)vector.items, 0, (void *)&vector.items};
        accc_enter_data(&__acc_site_1, __acc_queue, __acc_maps_1, 2);
    }
# 31 "stored.c"


# 32 "stored.c" 3
    {
        {
            struct accc_map __acc_maps_2[1];
            struct accc_region __acc_region_2;
            {
                int __acc_queue = 1;
                __acc_maps_2[0] = (struct accc_map){"items", ACCC_MAP_IN | ACCC_MAP_OUT | ACCC_MAP_IMPLICIT, 0, 0, (void *)&items, 8000UL, 0};
                accc_region_begin(&__acc_region_2, &__acc_site_2, ACCC_REGION_COMPUTE, __acc_queue, __acc_maps_2, 1);
            }
            {
                struct __acc_arguments_main_33_1 __acc_arguments;
                struct accc_shape __acc_shape = {{0, 0, 0}, 0, 0, {-1, -1, -1}, -1, 0, 0, 0, 0};
                __acc_arguments.offsets_0 = (struct accc_pointer){(void *)offsets, (const void *)offsets, 8UL};
                __acc_arguments.items_1 = (struct accc_pointer){(void *)items, (const void *)items, 8000UL};
                if (__acc_region_2.target == ACCC_TARGET_OPENCL) {
                    __acc_shape.trips[0] = 1000UL;
                    __acc_shape.work = (long)__acc_fmin_number(1e15, (double)5);
                } else {
                    __acc_shape.trips[0] = 1000UL;
                    __acc_shape.work = (long)__acc_fmin_number(1e15, (double)5);
                }
                accc_launch(&__acc_region_2, &__acc_kernel_main_33_1, &__acc_arguments, &__acc_shape);
            }
            accc_region_end(&__acc_region_2);
        }
        if (0) {
# 32 "stored.c"

    for (int i = 0; i < COUNT; i++)
        items[i] = sqrt((double)i * i) + offsets[0]; } }

# 35 "stored.c" 3
    {
        {
            struct accc_map __acc_maps_3[2];
            struct accc_region __acc_region_3;
            {
                int __acc_queue = ACCC_ASYNC_SYNC;
                accc_wait(&__acc_site_3, __acc_queue, -1, (const int[]){1}, 1);
                __acc_maps_3[0] = (struct accc_map){"vector", ACCC_MAP_PRESENT, 0, 0, (void *)&vector, sizeof(vector), 0};
                __acc_maps_3[1] = (struct accc_map){"sum", ACCC_MAP_IN | ACCC_MAP_OUT | ACCC_MAP_IMPLICIT, 0, 0, (void *)&sum, sizeof(sum), 0};
                accc_region_begin(&__acc_region_3, &__acc_site_3, ACCC_REGION_COMPUTE, __acc_queue, __acc_maps_3, 2);
            }
            {
                struct __acc_arguments_main_36_2 __acc_arguments;
                struct accc_shape __acc_shape = {{0, 0, 0}, 0, 0, {-1, -1, -1}, -1, 0, 0, 0, 0};
                __acc_arguments.vector_0 = (struct accc_pointer){(void *)&vector, (const void *)&vector, 16UL};
                __acc_arguments.sum_1 = (struct accc_pointer){(void *)&sum, (const void *)&sum, 8UL};
                if (__acc_region_3.target == ACCC_TARGET_OPENCL) {
                    __acc_shape.trips[0] = 1000UL;
                    __acc_shape.work = (long)__acc_fmin_number(1e15, (double)4);
                    __acc_shape.partial_bytes = 64L;
                } else {
                    __acc_shape.trips[0] = 1000UL;
                    __acc_shape.work = (long)__acc_fmin_number(1e15, (double)4);
                    __acc_shape.partial_bytes = 64L;
                }
                accc_launch(&__acc_region_3, &__acc_kernel_main_36_2, &__acc_arguments, &__acc_shape);
            }
            accc_region_end(&__acc_region_3);
        }
        if (0) {
# 35 "stored.c"

    for (int i = 0; i < COUNT; i++)
        sum += scaled(vector.items[i]); } }

# 38 "stored.c" 3
{ char __acc_chain __attribute__((cleanup(accc_end_chain), unused));
# 38 "stored.c"

# 38 "stored.c" 3
    {
        {
            struct accc_map __acc_maps_4[2];
            struct accc_region __acc_region_4;
            {
                int __acc_queue = ACCC_ASYNC_SYNC;
                __acc_maps_4[0] = (struct accc_map){"bins", ACCC_MAP_IN | ACCC_MAP_OUT, 0, 0, (void *)&bins, 16UL, 0};
                __acc_maps_4[1] = (struct accc_map){"items", ACCC_MAP_IN | ACCC_MAP_IMPLICIT, 0, 0, (void *)&items, 8000UL, 0};
                accc_region_begin(&__acc_region_4, &__acc_site_4, ACCC_REGION_COMPUTE | ACCC_REGION_CHAINED, __acc_queue, __acc_maps_4, 2);
            }
            {
                struct __acc_arguments_main_39_3 __acc_arguments;
                struct accc_shape __acc_shape = {{0, 0, 0}, 0, 0, {-1, -1, -1}, -1, 0, 0, 0, 0};
                __acc_arguments.items_0 = (struct accc_pointer){(void *)items, (const void *)items, 8000UL};
                __acc_arguments.bins_1 = (struct accc_pointer){(void *)bins, (const void *)bins, 16UL};
                if (__acc_region_4.target == ACCC_TARGET_OPENCL) {
                    __acc_shape.trips[0] = 10UL;
                    __acc_shape.trips[1] = 100UL;
                } else {
                    __acc_shape.trips[0] = 10UL;
                }
                accc_launch(&__acc_region_4, &__acc_kernel_main_39_3, &__acc_arguments, &__acc_shape);
            }
            accc_region_end(&__acc_region_4);
        }
        if (0) {
# 38 "stored.c"

    for (int i = 0; i < 10; i++) {
        int *own = malloc(sizeof *own), total = 0;
                                            
        for (int j = 0; j < 100; j++)
            total += (int)items[i * 100 + j];
        *own = total;
                  
        bins[i % 4] += *own;
        free(own);
    } } }

# 49 "stored.c" 3
    {
        struct accc_map __acc_maps_5[1];
        struct accc_dimension __acc_dimensions_5[1];
        int __acc_queue = ACCC_ASYNC_SYNC;
        __acc_dimensions_5[0] = (struct accc_dimension){999L, 1L, 8UL, 0};
        __acc_maps_5[0] = (struct accc_map){"items[COUNT-1:1]", ACCC_MAP_OUT, 1, &__acc_dimensions_5[0], (void *)items, 0, 0};
        accc_update(&__acc_site_5, __acc_queue, __acc_maps_5, 1);
    }
# 49 "stored.c"


# 50 "stored.c" 3
    {
        {
            struct accc_map __acc_maps_6[1];
            struct accc_region __acc_region_6;
            {
                int __acc_queue = ACCC_ASYNC_SYNC;
                __acc_maps_6[0] = (struct accc_map){"items", ACCC_MAP_IN | ACCC_MAP_IMPLICIT, 0, 0, (void *)&items, 8000UL, 0};
                accc_region_begin(&__acc_region_6, &__acc_site_6, ACCC_REGION_COMPUTE | ACCC_REGION_CHAINED, __acc_queue, __acc_maps_6, 1);
            }
            {
                struct __acc_arguments_main_51_4 __acc_arguments;
                struct accc_shape __acc_shape = {{0, 0, 0}, 0, 0, {-1, -1, -1}, -1, 0, 0, 0, 0};
                __acc_arguments.items_0 = (struct accc_pointer){(void *)items, (const void *)items, 8000UL};
                if (__acc_region_6.target == ACCC_TARGET_OPENCL) {
                    __acc_shape.gangs[0] = 1L;
                } else {
                    __acc_shape.gangs[0] = 1L;
                }
                accc_launch(&__acc_region_6, &__acc_kernel_main_51_4, &__acc_arguments, &__acc_shape);
            }
            accc_region_end(&__acc_region_6);
        }
        if (0) {
# 50 "stored.c"

    printf("%d on the device\n", (int)items[6]); } } }

# 52 "stored.c" 3
    {
        struct accc_map __acc_maps_7[2];
        struct accc_dimension __acc_dimensions_7[1];
        int __acc_queue = ACCC_ASYNC_SYNC;
        __acc_dimensions_7[0] = (struct accc_dimension){0L, 1000L, 8UL, 0};
        __acc_maps_7[0] = (struct accc_map){"vector.items[0:COUNT]", 0, 1, &__acc_dimensions_7[0], (void *)vector.items, 0, (void *)&vector.items};
        __acc_maps_7[1] = (struct accc_map){"vector", 0, 0, 0, (void *)&vector, sizeof(vector), 0};
        accc_exit_data(&__acc_site_7, __acc_queue, __acc_maps_7, 2);
    }
# 52 "stored.c"

    if (sum != COUNT * (COUNT + 1.0))
        return 1;
    if (bins[0] + bins[1] + bins[2] + bins[3] != COUNT * (COUNT + 1) / 2)
        return 2;
    return items[COUNT - 1] == COUNT ? 0 : 3;
}

# 1 "<accc>" 3
#pragma pack()
typedef long long __acc_vector __attribute__((vector_size(16), may_alias));
static __inline__ void __acc_store_vector(__acc_vector *to, __acc_vector value)
{
    __builtin_ia32_movntdq(to, value);
}
static __inline__ void __acc_store_fence(const long *unused)
{
    __builtin_ia32_sfence();
}
/* Pasted after the user's text where a kernel has streaming stores, and after the definitions that it uses. */

static __inline__ __attribute__((always_inline)) void __acc_store_lines(void *to, const void *from, unsigned long bytes,
                                                                        int streams)
{
    unsigned long at;
    if (!streams || (unsigned long)to % 64) {
        __builtin_memcpy(to, from, bytes);
        return;
    }
#pragma GCC unroll 8
    for (at = 0; at < bytes / sizeof(__acc_vector); at++) {
        __acc_vector value;
        __builtin_memcpy(&value, (const char *)from + at * sizeof value, sizeof value);
        __acc_store_vector((__acc_vector *)to + at, value);
    }
}

# 33 "stored.c" 3
static void __acc_run_main_33_1(const void *__acc_arguments, const struct accc_gang *__acc_gang)
{
    long __acc_cache_bytes __attribute__((cleanup(__acc_store_fence))) = accc_cache_bytes();
    const struct __acc_arguments_main_33_1 *__acc_in = __acc_arguments;
    int *offsets = __acc_in->offsets_0.base;
    double *items = __acc_in->items_1.base;
    long __acc_iterations = 1000L;
    {
        int __acc_streams = __acc_iterations >= 512L && 12L * __acc_iterations > __acc_cache_bytes;
# 33 "stored.c" 3
        {
            unsigned long __acc_trips = 1000UL;
            unsigned long __acc_next = __acc_block_start(__acc_trips, __acc_gang->id[0], __acc_gang->size[0]);
            unsigned long __acc_end = __acc_block_start(__acc_trips, __acc_gang->id[0] + 1, __acc_gang->size[0]);
            unsigned long __acc_part_end = __acc_end;
            if (__acc_streams && __acc_end - __acc_next >= 64)
                __acc_part_end = __acc_next + -(unsigned long)&items[((int)(long)__acc_next)] % 64 / 8;
            for (;; __acc_part_end = __acc_end) {
                int i, __acc_stop = (int)(long)__acc_part_end;
#pragma omp simd
                for (i = (int)(long)__acc_next; i < __acc_stop; i += 1) {
# 34 "stored.c" 3
                    double __acc_stored = sqrt((double)i * i) + offsets[0];
                    items[i] = __acc_stored;
                }
                if ((__acc_next = __acc_part_end) == __acc_end)
                    break;
                if (__acc_end - __acc_next >= 32) {
                    int __acc_lane;
                    for (; __acc_end - __acc_next >= 16; __acc_next += 16) {
                        double __acc_lines[16];
                        int __acc_base = (int)(long)__acc_next;
#pragma omp simd
                        for (__acc_lane = 0; __acc_lane < 16; __acc_lane++) {
                            int i = __acc_base + __acc_lane;
# 34 "stored.c" 3
                            double __acc_stored = sqrt((double)i * i) + offsets[0];
                            __acc_lines[__acc_lane] = __acc_stored;
                        }
                        __acc_store_lines(&items[((int)(long)__acc_next)], __acc_lines, sizeof __acc_lines, __acc_streams);
                    }
                }
            }
        }
    }
}

# 36 "stored.c" 3
static void __acc_run_main_36_2(const void *__acc_arguments, const struct accc_gang *__acc_gang)
{
    char *__acc_partial = __acc_gang->partial;
    const struct __acc_arguments_main_36_2 *__acc_in = __acc_arguments;
    struct vector *vector = __acc_in->vector_0.base;
    double *sum = __acc_in->sum_1.base;
    double sum_2;
    sum_2 = 0;
# 36 "stored.c" 3
    {
        unsigned long __acc_trips = 1000UL;
        unsigned long __acc_next = __acc_block_start(__acc_trips, __acc_gang->id[0], __acc_gang->size[0]);
        unsigned long __acc_end = __acc_block_start(__acc_trips, __acc_gang->id[0] + 1, __acc_gang->size[0]);
        if (__acc_end - __acc_next >= 32) {
            int __acc_lane;
            double __acc_lanes[16];
#pragma GCC unroll 16
            for (long __acc_element = 0L; __acc_element < 16L; __acc_element++) {
                __acc_lanes[__acc_element] = 0;
            }
            for (; __acc_end - __acc_next >= 16; __acc_next += 16) {
                int __acc_base = (int)(long)__acc_next;
#pragma omp simd
                for (__acc_lane = 0; __acc_lane < 16; __acc_lane++) {
                    int i = __acc_base + __acc_lane;
# 37 "stored.c" 3
                    __acc_lanes[__acc_lane] += scaled(vector->items[i]);
                }
            }
            for (__acc_lane = 0; __acc_lane < 8; __acc_lane++)
                __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 8];
            for (__acc_lane = 0; __acc_lane < 4; __acc_lane++)
                __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 4];
            for (__acc_lane = 0; __acc_lane < 2; __acc_lane++)
                __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 2];
            for (__acc_lane = 0; __acc_lane < 1; __acc_lane++)
                __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 1];
            sum_2 = sum_2 + __acc_lanes[0];
        }
        int i, __acc_stop = (int)(long)__acc_end;
        for (i = (int)(long)__acc_next; i < __acc_stop; i += 1) {
# 37 "stored.c" 3
            sum_2 += scaled(vector->items[i]);
        }
    }
    *(double *)__acc_partial = sum_2;
}

# 36 "stored.c" 3
static void __acc_finish_main_36_2(const void *__acc_arguments, void *__acc_results, unsigned long __acc_count, unsigned long __acc_stride)
{
    char *__acc_partials = __acc_results;
    const struct __acc_arguments_main_36_2 *__acc_in = __acc_arguments;
    struct vector *vector = __acc_in->vector_0.base;
    double *sum = __acc_in->sum_1.base;
    for (long __acc_other = 0L; __acc_other < __acc_count; __acc_other++) {
        *sum = *sum + *(double *)(__acc_partials + __acc_other * __acc_stride);
    }
}

# 39 "stored.c" 3
static void __acc_run_main_39_3(const void *__acc_arguments, const struct accc_gang *__acc_gang)
{
    const struct __acc_arguments_main_39_3 *__acc_in = __acc_arguments;
    double *items = __acc_in->items_0.base;
    int *bins = __acc_in->bins_1.base;
# 39 "stored.c" 3
    {
        unsigned long __acc_trips = 10UL;
        unsigned long __acc_next = __acc_block_start(__acc_trips, __acc_gang->id[0], __acc_gang->size[0]);
        unsigned long __acc_end = __acc_block_start(__acc_trips, __acc_gang->id[0] + 1, __acc_gang->size[0]);
        int i, __acc_stop = (int)(long)__acc_end;
        for (i = (int)(long)__acc_next; i < __acc_stop; i += 1) {
# 40 "stored.c" 3
            int *own = malloc(4UL);
# 40 "stored.c" 3
            int total = 0;
            {
                int total_2;
                total_2 = 0;
# 42 "stored.c" 3
                {
                    unsigned long __acc_trips_2 = 100UL;
                    unsigned long __acc_next_2 = 0, __acc_end_2 = __acc_trips_2;
                    if (__acc_end_2 - __acc_next_2 >= 64) {
                        int __acc_lane;
                        int __acc_lanes[32];
                        for (long __acc_element = 0L; __acc_element < 32L; __acc_element++) {
                            __acc_lanes[__acc_element] = 0;
                        }
                        for (; __acc_end_2 - __acc_next_2 >= 32; __acc_next_2 += 32) {
                            if (__acc_end_2 - __acc_next_2 > 4096)
                                __acc_prefetch((const char *)&items[i * 100 + ((int)(long)__acc_next_2)] + 4096, 256);
                            int __acc_base = (int)(long)__acc_next_2;
#pragma omp simd
                            for (__acc_lane = 0; __acc_lane < 32; __acc_lane++) {
                                int j = __acc_base + __acc_lane;
# 43 "stored.c" 3
                                __acc_lanes[__acc_lane] += (int)items[i * 100 + j];
                            }
                        }
                        for (__acc_lane = 0; __acc_lane < 16; __acc_lane++)
                            __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 16];
                        for (__acc_lane = 0; __acc_lane < 8; __acc_lane++)
                            __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 8];
                        for (__acc_lane = 0; __acc_lane < 4; __acc_lane++)
                            __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 4];
                        for (__acc_lane = 0; __acc_lane < 2; __acc_lane++)
                            __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 2];
                        for (__acc_lane = 0; __acc_lane < 1; __acc_lane++)
                            __acc_lanes[__acc_lane] = __acc_lanes[__acc_lane] + __acc_lanes[__acc_lane + 1];
                        total_2 = total_2 + __acc_lanes[0];
                    }
                    int j, __acc_stop_2 = (int)(long)__acc_end_2;
                    for (j = (int)(long)__acc_next_2; j < __acc_stop_2; j += 1) {
# 43 "stored.c" 3
                        total_2 += (int)items[i * 100 + j];
                    }
                }
                total = total + total_2;
            }
# 44 "stored.c" 3
            *own = total;
# 45 "stored.c" 3
            {
                int *__acc_at = (int *)&bins[i % 4];
                int __acc_operand = *own;
                int __acc_old;
                int __acc_new;
                __acc_old = __atomic_fetch_add(__acc_at, __acc_operand, 4);
                __acc_new = __acc_old + __acc_operand;
            }
# 47 "stored.c" 3
            free(own);
        }
    }
}

# 51 "stored.c" 3
static void __acc_run_main_51_4(const void *__acc_arguments, const struct accc_gang *__acc_gang)
{
    const struct __acc_arguments_main_51_4 *__acc_in = __acc_arguments;
    double *items = __acc_in->items_0.base;
# 51 "stored.c" 3
    printf("%d on the device\n", (int)items[6]);
}

# 1 "<accc>" 3
static const char *const __acc_needs_k_main_33_1[] = {0};
static const struct accc_parameter __acc_parameters_main_33_1[] = {
    {"offsets", ACCC_PARAMETER_SNAPSHOT, __builtin_offsetof(struct __acc_arguments_main_33_1, offsets_0), sizeof((struct __acc_arguments_main_33_1 *)0)->offsets_0},
    {"items", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_33_1, items_1), sizeof((struct __acc_arguments_main_33_1 *)0)->items_1},
    {0}
};
static struct accc_kernel __acc_kernel_main_33_1 = {
    &__acc_site_2, __acc_parameters_main_33_1, 2, sizeof(struct __acc_arguments_main_33_1),
    1, __acc_run_main_33_1, 0,
    65, 1, "k_main_33_1", 
    "__kernel void k_main_33_1(\n"
    "    __global char *buffer_u_offsets, long offset_u_offsets,\n"
    "    __global char *buffer_u_items, long offset_u_items,\n"
    "    __global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses)\n"
    "{\n"
    "    acc_any int *u_offsets = ACC_AT(acc_any int *, buffer_u_offsets + offset_u_offsets);\n"
    "    acc_any double *u_items = ACC_AT(acc_any double *, buffer_u_items + offset_u_items);\n"
    "    ACC_GROUP_GANGS;\n"
    "    {\n"
    "        ulong __acc_trips = 1000UL;\n"
    "        for (uint __acc_at = get_global_id(0); __acc_at < (uint)__acc_trips; __acc_at = -1) {\n"
    "            int u_i = (int)(long)__acc_at;\n"
    "            u_items[u_i] = sqrt((double)u_i * u_i) + u_offsets[0];\n"
    "        }\n"
    "    }\n"
    "}\n",
    __acc_needs_k_main_33_1, 0
};
static const char *const __acc_needs_k_main_36_2[] = {"s_scaled_85cd5ca92cbfa465", 0};
static const struct accc_parameter __acc_parameters_main_36_2[] = {
    {"vector", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_36_2, vector_0), sizeof((struct __acc_arguments_main_36_2 *)0)->vector_0},
    {"sum", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_36_2, sum_1), sizeof((struct __acc_arguments_main_36_2 *)0)->sum_1},
    {0}
};
static struct accc_kernel __acc_kernel_main_36_2 = {
    &__acc_site_3, __acc_parameters_main_36_2, 2, sizeof(struct __acc_arguments_main_36_2),
    1, __acc_run_main_36_2, __acc_finish_main_36_2,
    1, 1, "k_main_36_2", 
    "__kernel void k_main_36_2(\n"
    "    __global char *buffer_u_vector, long offset_u_vector,\n"
    "    __global char *buffer_u_sum, long offset_u_sum,\n"
    "    __global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses)\n"
    "{\n"
    "    acc_any struct __acc_vector_1bd82dea57839b86 *u_vector = ACC_AT(acc_any struct __acc_vector_1bd82dea57839b86 *, buffer_u_vector + offset_u_vector);\n"
    "    acc_any double *u_sum = ACC_AT(acc_any double *, buffer_u_sum + offset_u_sum);\n"
    "    ACC_GROUP_GANGS;\n"
    "    __local ulong acc_slots[ACC_SLOTS * 1] __attribute__((aligned(16)));\n"
    "    acc_context acc_own = {acc_shape, acc_addresses, 0};\n"
    "    __private const acc_context *acc = &acc_own;\n"
    "    acc_own.shape.gangs[0] = acc_own.shape.gangs[1] = acc_own.shape.gangs[2] = 1;\n"
    "    acc_any char *__acc_partial = ACC_PARTIALS + acc_gang * acc_shape.partial_bytes;\n"
    "    {\n"
    "    double u_sum_2;\n"
    "    u_sum_2 = 0;\n"
    "    {\n"
    "        ulong __acc_trips = 1000UL;\n"
    "        for (uint __acc_at = get_global_id(0); __acc_at < (uint)__acc_trips; __acc_at = add_sat(__acc_at, (uint)get_global_size(0))) {\n"
    "            int u_i = (int)(long)__acc_at;\n"
    "            u_sum_2 += s_scaled_85cd5ca92cbfa465(acc, u_vector->u_items[u_i]);\n"
    "        }\n"
    "    }\n"
    "    ACC_COMBINE(double, u_sum_2, acc_a + acc_b);\n"
    "    if (acc_lane == 0) {\n"
    "        *(acc_any double *)__acc_partial = u_sum_2;\n"
    "    }\n"
    "    }\n"
    "#ifdef ACC_NVIDIA\n"
    "    __local uint acc_verdict;\n"
    "    if (!acc_is_last_gang(acc_scratch, acc_lane, acc_gangs, &acc_verdict))\n"
    "        return;\n"
    "#else\n"
    "}\n"
    "\n"
    "__kernel void k_main_36_2_finish(\n"
    "    __global char *buffer_u_vector, long offset_u_vector,\n"
    "    __global char *buffer_u_sum, long offset_u_sum,\n"
    "    __global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses)\n"
    "{\n"
    "    acc_any struct __acc_vector_1bd82dea57839b86 *u_vector = ACC_AT(acc_any struct __acc_vector_1bd82dea57839b86 *, buffer_u_vector + offset_u_vector);\n"
    "    acc_any double *u_sum = ACC_AT(acc_any double *, buffer_u_sum + offset_u_sum);\n"
    "    ACC_GROUP_GANGS;\n"
    "    __local ulong acc_slots[ACC_SLOTS * 1] __attribute__((aligned(16)));\n"
    "    acc_context acc_own = {acc_shape, acc_addresses, 0};\n"
    "    __private const acc_context *acc = &acc_own;\n"
    "    acc_own.shape.gangs[0] = acc_own.shape.gangs[1] = acc_own.shape.gangs[2] = 1;\n"
    "#endif\n"
    "    acc_any char *__acc_partials = ACC_PARTIALS;\n"
    "    const long __acc_count = acc_gangs, __acc_stride = acc_shape.partial_bytes;\n"
    "    double __acc_total;\n"
    "    __acc_total = 0;\n"
    "    {\n"
    "        ulong __acc_trips = 0L < __acc_count ? (ulong)__acc_count : 0UL;\n"
    "        for (ulong __acc_at = acc_lane; __acc_at < __acc_trips; __acc_at += acc_lanes) {\n"
    "            long __acc_other = (long)__acc_at;\n"
    "            __acc_total = __acc_total + *(acc_any double *)(__acc_partials + __acc_other * __acc_stride);\n"
    "        }\n"
    "    }\n"
    "    ACC_COMBINE(double, __acc_total, acc_a + acc_b);\n"
    "    if (acc_lane == 0) {\n"
    "        *u_sum = *u_sum + __acc_total;\n"
    "    }\n"
    "}\n",
    __acc_needs_k_main_36_2, 0
};
static const char *const __acc_needs_k_main_39_3[] = {0};
static const struct accc_parameter __acc_parameters_main_39_3[] = {
    {"items", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_39_3, items_0), sizeof((struct __acc_arguments_main_39_3 *)0)->items_0},
    {"bins", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_39_3, bins_1), sizeof((struct __acc_arguments_main_39_3 *)0)->bins_1},
    {0}
};
static struct accc_kernel __acc_kernel_main_39_3 = {
    &__acc_site_4, __acc_parameters_main_39_3, 2, sizeof(struct __acc_arguments_main_39_3),
    1, __acc_run_main_39_3, 0,
    9, 0, "k_main_39_3", 
    "__kernel void k_main_39_3(\n"
    "    __global char *buffer_u_items, long offset_u_items,\n"
    "    __global char *buffer_u_bins, long offset_u_bins,\n"
    "    __global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses)\n"
    "{\n"
    "    acc_any int *__local u_own;\n"
    "    acc_any double *u_items = ACC_AT(acc_any double *, buffer_u_items + offset_u_items);\n"
    "    acc_any int *u_bins = ACC_AT(acc_any int *, buffer_u_bins + offset_u_bins);\n"
    "    ACC_GROUP_GANGS;\n"
    "    __local ulong acc_slots[ACC_SLOTS * 1] __attribute__((aligned(16)));\n"
    "    acc_context acc_own = {acc_shape, acc_addresses, 0};\n"
    "    __private const acc_context *acc = &acc_own;\n"
    "    acc_own.shape.gangs[0] = acc_own.shape.gangs[1] = acc_own.shape.gangs[2] = 1;\n"
    "    {\n"
    "        ulong __acc_trips = 10UL;\n"
    "        for (uint __acc_at = acc_gang; __acc_at < (uint)__acc_trips; __acc_at = add_sat(__acc_at, (uint)acc_gangs)) {\n"
    "            int u_i = (int)(long)__acc_at;\n"
    "            ACC_BARRIER;\n"
    "            if (acc_lane == 0) {\n"
    "                u_own = ((acc_any int *)((acc_any void *)acc_malloc_in(acc, 4UL)));\n"
    "            }\n"
    "            ACC_BARRIER;\n"
    "            int u_total = 0;\n"
    "            {\n"
    "                int u_total_2;\n"
    "                u_total_2 = 0;\n"
    "                {\n"
    "                    ulong __acc_trips_2 = 100UL;\n"
    "                    uint __acc_steps = acc_lane < (uint)__acc_trips_2 ? (((uint)__acc_trips_2 - 1 - acc_lane) >> (31 - clz(acc_lanes))) + 1 : 0;\n"
    "#pragma unroll 4\n"
    "                    for (uint __acc_step = 0; __acc_step < __acc_steps; __acc_step++) {\n"
    "                        int u_j = (int)(long)(acc_lane + __acc_step * acc_lanes);\n"
    "                        u_total_2 += (int)u_items[u_i * 100 + u_j];\n"
    "                    }\n"
    "                }\n"
    "                ACC_COMBINE(int, u_total_2, acc_a + acc_b);\n"
    "                u_total = u_total + u_total_2;\n"
    "            }\n"
    "            ACC_BARRIER;\n"
    "            if (acc_lane == 0) {\n"
    "                *u_own = u_total;\n"
    "                {\n"
    "                    acc_any int *__acc_at_2 = (acc_any int *)&u_bins[u_i % 4];\n"
    "                    int __acc_operand = *u_own;\n"
    "                    int __acc_old;\n"
    "                    int __acc_new;\n"
    "                    __acc_old = acc_fetch_add_uint(__acc_at_2, (uint)__acc_operand);\n"
    "                    __acc_new = __acc_old + __acc_operand;\n"
    "                }\n"
    "                ((void)acc_free_in(acc, (acc_any void *)u_own));\n"
    "            }\n"
    "            ACC_BARRIER;\n"
    "        }\n"
    "    }\n"
    "}\n",
    __acc_needs_k_main_39_3, 0
};
static const char *const __acc_needs_k_main_51_4[] = {0};
static const struct accc_parameter __acc_parameters_main_51_4[] = {
    {"items", ACCC_PARAMETER_MAPPED, __builtin_offsetof(struct __acc_arguments_main_51_4, items_0), sizeof((struct __acc_arguments_main_51_4 *)0)->items_0},
    {0}
};
static struct accc_kernel __acc_kernel_main_51_4 = {
    &__acc_site_6, __acc_parameters_main_51_4, 1, sizeof(struct __acc_arguments_main_51_4),
    1, __acc_run_main_51_4, 0,
    5, 0, "k_main_51_4", 
    "__kernel void k_main_51_4(\n"
    "    __global char *buffer_u_items, long offset_u_items,\n"
    "    __global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses)\n"
    "{\n"
    "    acc_any double *u_items = ACC_AT(acc_any double *, buffer_u_items + offset_u_items);\n"
    "    ACC_GROUP_GANGS;\n"
    "    (printf(\"%d on the device\\n\", (int)u_items[6]));\n"
    "}\n",
    __acc_needs_k_main_51_4, 0
};
static const char *const __acc_needs_s_scaled_85cd5ca92cbfa465[] = {"v0_factor_85cd5ca92cbfa465", 0};
static const struct accc_routine __acc_routines[] = {
    {"scaled", "s_scaled_85cd5ca92cbfa465", 
    "static double s_scaled_85cd5ca92cbfa465(__private const acc_context *acc, double u_value)\n"
    "{\n"
    "    return (*ACC_AT(acc_any double *, acc->addresses.v0_factor_85cd5ca92cbfa465)) * u_value;\n"
    "}\n", __acc_needs_s_scaled_85cd5ca92cbfa465, 0},
    {0}
};
static const struct accc_global __acc_globals[] = {
    {"factor", "v0_factor_85cd5ca92cbfa465", (void *)&factor, 8, 0},
    {0}
};
static struct accc_kernel *const __acc_kernels[] = {
    &__acc_kernel_main_33_1,
    &__acc_kernel_main_36_2,
    &__acc_kernel_main_39_3,
    &__acc_kernel_main_51_4,
    0
};
static struct accc_module __acc_module = {
    1, 6, "stored.c", 
    "struct __acc_vector_1bd82dea57839b86;\n"
    "#ifndef __acc_vector_1bd82dea57839b86_defined\n"
    "#define __acc_vector_1bd82dea57839b86_defined\n"
    "struct __acc_vector_1bd82dea57839b86 {\n"
    "    int u_count;\n"
    "    unsigned char __acc_padding_1[4];\n"
    "    acc_any double *u_items;\n"
    "} __attribute__((aligned(8)));\n"
    "#endif\n"
    "static double s_scaled_85cd5ca92cbfa465(__private const acc_context *acc, double u_value);\n",
    __acc_routines, __acc_globals, __acc_kernels, 1, 1, 4, 0
};

__attribute__((constructor(101))) static void __acc_load(void)
{
    accc_register(&__acc_module);
    {
        struct accc_map __acc_maps_0[1];
        __acc_maps_0[0] = (struct accc_map){"factor", ACCC_MAP_IN, 0, 0, (void *)&factor, sizeof(factor), 0};
        accc_declare(&__acc_site_0, __acc_maps_0, 1);
    }
}

__attribute__((destructor(101))) static void __acc_unload(void)
{
    accc_unregister(&__acc_module);
}
