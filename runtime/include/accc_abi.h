/* The interface between the code that accc generates and libacc. Programs do not use it directly. docs/abi.md explains
 * how its parts work together.
 *
 * libacc runs only objects that were compiled for its own version of this interface. A release that changes the
 * interface must therefore raise ACCC_ABI_VERSION and the library's soname. The compiler pastes this file, without its
 * preprocessor lines, into the code that it generates. So the file must be C89, include nothing and use no macro. */
#ifndef ACCC_ABI_H
#define ACCC_ABI_H

enum { ACCC_ABI_VERSION = 4 };

enum {
    ACCC_TARGET_HOST = 1,
    ACCC_TARGET_MULTICORE = 2,
    ACCC_TARGET_OPENCL = 4,
    ACCC_TARGET_SEPARATE = 8, /* with MULTICORE: the thread pool has its own copy of the data */
    ACCC_TARGET_MANAGED = 16, /* with OPENCL: heap data needs no data clause */
    /* With SEPARATE, if only -acc=check asked for that: data in no clause is used on the host. */
    ACCC_TARGET_LENIENT = 32,
    ACCC_TARGET_SHARES_HEAP = 64 /* with LENIENT and -gpu=managed: so is heap data, even if a clause names it */
};

/* The values of acc_async_noval and acc_async_sync. */
enum { ACCC_ASYNC_NOVAL = -1, ACCC_ASYNC_SYNC = -2 };

/* ---- Pointers inside data ---- */

/* `count` pointers that start at `offset` and are `stride` bytes apart. A list of runs ends with a count of 0. */
struct accc_pointer_run {
    unsigned long offset, count, stride;
    /* Set if code that names this very object follows them. Otherwise the code only follows pointers like these. */
    int is_followed;
};

/* Describes where each element of some data has pointers that device code may follow. When libacc copies that data in
 * for one construct or launch, it attaches the pointers whose targets are present. */
struct accc_layout {
    unsigned long element_bytes;
    const struct accc_pointer_run *runs;
    int is_assigned; /* device code may change the pointers, so they are converted back to host addresses */
};

/* What a kernel or routine does with pointers in memory. libacc must know this before it moves data on a device. */
enum {
    ACCC_LOADS_POINTERS = 1,
    ACCC_STORES_POINTERS = 2,
    ACCC_STORES_ADDRESSES = 4 /* some stored pointers are computed from its arguments, and not just loaded */
};

/* ---- Deep copy ---- */

enum {
    ACCC_MEMBER_POINTER = 1,  /* the member points to its section; otherwise it is an array that contains the section */
    ACCC_MEMBER_CONSTANT = 2, /* its section may be in read-only memory, and is never copied out */
    ACCC_MEMBER_NEEDED = 4,   /* the member, or its section, is copied in even by `create` and `copyout` */
    ACCC_MEMBER_EXCLUDED = 8  /* the member is neither updated nor copied out */
};

struct accc_dimension;

struct accc_deep_member {
    unsigned long offset, bytes;
    unsigned flags;
    /* If `rank` is not 0, the member has a section with that many dimensions. `bounds` computes them from the host's
     * copy of the struct. */
    unsigned rank;
    void (*bounds)(const char *element, struct accc_dimension *dimensions);
    const char *name;
    /* The deep type of the section's elements, or of the member's own if it has no section; or null. */
    const struct accc_deep_type *inner;
};

/* Describes a struct that has a `shape` directive, or that contains such a struct by value. */
struct accc_deep_type {
    unsigned long bytes;
    const struct accc_deep_member *members; /* only those that need more than a plain copy, in order of offset */
    unsigned count;
};

/* ---- Modules: one for each object file ---- */

/* A routine's OpenCL C function. Symbols are unique across a program: that of a static routine or variable includes a
 * hash of its module. */
struct accc_routine {
    const char *name;
    const char *symbol;
    const char *source;       /* null if the module only calls it */
    const char *const *needs; /* null-terminated symbols of the routines and globals that it uses directly */
    unsigned flags;           /* ACCC_KERNEL_USES_HEAP, ACCC_KERNEL_PRINTS and ACCC_KERNEL_USES_QUEUE */
    unsigned pointer_use;     /* ACCC_LOADS_POINTERS and its relatives */
    /* The symbol of the routine's type, if a function pointer may lead to it; otherwise null. Code that calls through a
     * pointer of that type lists this symbol in its `needs`. */
    const char *call_symbol;
    const char *address_symbol; /* the symbol of the global that then holds the routine's host address */
};

enum {
    ACCC_GLOBAL_WRITTEN = 1,  /* some routine of this module writes it */
    ACCC_GLOBAL_POINTER = 2,  /* its device copy must point to the device's copy of its target */
    ACCC_GLOBAL_RESIDENT = 4, /* a constant, or a static variable in device code: copied in on first use, and kept */
    ACCC_GLOBAL_FUNCTION = 8  /* a function: the device is only given its host address, and nothing is mapped */
};

/* A variable with static storage that routines use. If a launch needs it and it is neither present nor resident, it is
 * copied in for that launch, and copied out again if it is written. Several modules may list the same symbol. */
struct accc_global {
    const char *name;
    const char *symbol;
    void *host;
    unsigned long bytes; /* 0 if its type is incomplete in this module */
    unsigned flags;
    const struct accc_layout *layout;  /* or null */
    const struct accc_deep_type *deep; /* or null */
};

/* With ACCC_TARGET_MANAGED, OpenCL code that loads or stores pointers must translate them between the host's managed
 * heap and the device's mirror of it. libacc passes the bounds as the "device addresses" of these dummy globals: the
 * start of the heap, the start and end of the mirror, and a floor below the heap. A kernel that uses them may reach the
 * whole heap.
 *
 * A pointer that is derived from the heap may lie outside it. If D is the distance from the floor to the heap's start,
 * such a pointer is at most D below that start, and less than 2 * D above it. */
extern char accc_managed_heap, accc_managed_mirror, accc_managed_mirror_end, accc_managed_floor;

struct accc_module {
    /* This field and `file` never move, so that libacc can name the source of an object of any version when it refuses
     * it. */
    unsigned version;
    unsigned targets; /* ACCC_TARGET_ bits; every kernel also has CPU code, whatever these are */
    const char *file;
    const char *declarations; /* OpenCL C: types in include guards, and prototypes of this module's routines; or null */
    const struct accc_routine *routines;
    const struct accc_global *globals;
    struct accc_kernel *const *kernels;
    unsigned routine_count, global_count, kernel_count;
    void *state; /* for libacc's use; initially null */
};

/* Called from a constructor and a destructor of each object file. */
void accc_register(struct accc_module *module);
void accc_unregister(struct accc_module *module);
/* Called from a constructor that accc links into programs. It passes the targets given on the link line, which apply if
 * no module is registered. */
void accc_link_targets(unsigned targets);
/* Called in the same way, in a program or shared library that was linked with -cuda or with one of CUDA's libraries. */
enum { ACCC_CUDA_OPTION = 1, ACCC_CUDA_LIBRARY = 2 };
void accc_link_cuda(unsigned signs);

struct accc_site {
    struct accc_module *module;
    const char *file;
    const char *function;
    int line;
    /* For profiling tools. Each is 0 if unknown. */
    int end_line, function_line, function_end_line;
    int construct; /* its acc_construct_t, plus one */
};

/* ---- Data ---- */

enum {
    /* What a clause does. `create` and `delete` set none of these flags, and `copy` sets IN and OUT. `update device` is
     * IN, and `update self` is OUT. */
    ACCC_MAP_IN = 1,
    ACCC_MAP_OUT = 2,
    ACCC_MAP_PRESENT = 4,
    ACCC_MAP_NO_CREATE = 8,
    /* Only attach `pointer`, or detach it on exit. With PRESENT, attach it only if it is not attached already, and
     * leave it attached. */
    ACCC_MAP_ATTACH = 16,
    /* Modifiers. */
    ACCC_MAP_ZERO = 32,
    ACCC_MAP_ALWAYS_IN = 64,
    ACCC_MAP_ALWAYS_OUT = 128,
    ACCC_MAP_CAPTURE = 256,
    ACCC_MAP_FINALIZE = 512,
    ACCC_MAP_IF_PRESENT = 1024,
    /* The compiler added this map, and no clause names it. The data may be partly present, and the absent parts are
     * then mapped. If `bytes` is set, the map is a whole object, and a dimension says which part of it is used.
     * Otherwise it is a section that was inferred for a pointer. */
    ACCC_MAP_IMPLICIT = 2048,
    ACCC_MAP_DEVICE_RESIDENT = 4096,
    ACCC_MAP_LINK = 8192,
    ACCC_MAP_DEVICEPTR = 16384, /* accc_declare only: a pointer whose value is a device address, copied in as it is */
    /* The next five are used together with IMPLICIT. */
    /* The section covers everything that is used, but may reach past the ends of the real array. libacc makes it empty
     * if the array is present. */
    ACCC_MAP_LOOSE = 32768,
    ACCC_MAP_SPARSE = 65536,     /* the construct may leave some bytes unwritten, which must not be copied out */
    ACCC_MAP_CONSTANT = 131072,  /* the object may be in read-only memory */
    ACCC_MAP_UNBOUNDED = 262144, /* no bounds could be inferred for the pointer, so nothing is mapped for it */
    /* Explicit clauses may name some of its members, and they decide how those are copied. */
    ACCC_MAP_REMAINDER = 524288,
    /* Used with IN, with or without IMPLICIT. The data is a scalar that the construct's kernels touch only a few times,
     * such as a reduction's result. Its device copy may be placed in host memory that the device can reach. */
    ACCC_MAP_NEAR = 1048576,
    /* On `exit data` and `update`: the item is a pointer with no bounds, by which programs often mean its target. */
    ACCC_MAP_BARE_POINTER = 2097152,
    /* Set only by libacc, together with IN, on data that the construct may not write at all. The bytes that have
       changed are copied out. */
    ACCC_MAP_OUT_IF_CHANGED = 4194304
};

struct accc_dimension {
    long lower, length;
    unsigned long stride; /* bytes from one element to the next */
    int is_indirect;      /* its elements are pointers, and the next dimension indexes their targets */
};

/* One item of a data clause. If several items of one directive name the same bytes, their effects are combined. */
struct accc_map {
    const char *name; /* as written */
    unsigned flags;
    unsigned rank;
    const struct accc_dimension *dimensions; /* outermost first; they need not describe contiguous memory */
    void *base;                              /* the object, or element 0 of the first dimension */
    unsigned long bytes;                     /* the object's size, when `rank` is 0 */
    void *pointer; /* the address of the pointer that holds `base`, which is attached if it is present; or null */
    const struct accc_layout *layout; /* or null */
    const void *owner;                /* null, or a pointer to the struct or array of which `base` is a member or row */
    unsigned grain; /* with SPARSE: every store covers whole aligned pieces of this size, a power of two */
    const struct accc_deep_type *deep; /* null, or the elements' type if what they point to is mapped with them */
};

/* A data or compute construct in progress. It lives on the stack of the function that has the construct. */
struct accc_region {
    unsigned target;    /* set by accc_region_begin, as are the next two: ACCC_TARGET_HOST, _MULTICORE or _OPENCL */
    unsigned is_split;  /* kernels that can be split should be launched with accc_launch_slice */
    unsigned is_direct; /* launches run on the pool with untranslated arguments, so they need no sections */
    void *state[15];
};

enum {
    ACCC_REGION_COMPUTE = 1,
    ACCC_REGION_LOCAL = 2 /* `if` was false or `self` true: map nothing, and run kernels on the calling thread */
};

/* Returns the target of the calling thread's current device, as in struct accc_region. */
unsigned accc_current_target(const struct accc_site *site);

/* Begin and end a construct. The maps must stay valid and unchanged until it ends. The end uses the same async queue as
 * the beginning. */
void accc_region_begin(struct accc_region *region, const struct accc_site *site, unsigned flags, int async,
                       const struct accc_map *maps, unsigned count);
void accc_region_end(struct accc_region *region);
/* Waits for the async queue on which the region began, if any. */
void accc_region_wait(struct accc_region *region);

/* Opens or closes the calling thread's chain, and returns whether it was open. While the chain is open, synchronous
 * directives may return before the device has finished their work. Closing the chain waits for that work. A thread's
 * chain is closed at first. */
int accc_open_chain(int is_open);
/* A cleanup function that restores the state which accc_open_chain returned. */
void accc_restore_chain(const int *was_open);

void accc_enter_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
void accc_exit_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
void accc_update(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count);
/* Carries out a declare directive at file scope; the module's constructor calls it. The maps are copied, and are
 * applied permanently to each device when it starts. The value that they copy in is the one at the time of this
 * call. */
void accc_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count);

/* For host_data: returns the device address of `base`. The mapping is found by looking up `inside`. */
void *accc_use_device(const struct accc_site *site, const char *name, const void *base, const void *inside,
                      int if_present);

/* Access a scalar that host code uses between the kernels of one region. accc_scalar_read gives the device's value if
 * the variable is present, and otherwise the host's. accc_scalar_write stores to the same copy. Both are ordered with
 * the work in the region's queue. */
void accc_scalar_read(struct accc_region *region, const void *variable, void *value, unsigned long bytes);
void accc_scalar_write(struct accc_region *region, void *variable, const void *value, unsigned long bytes);

/* A run-time alias test: whether the rows of a table of pointers do not overlap each other. The table's entries lie in
 * the bytes from `first` to `last`, and the bytes from `start` to `end` of each row are used. Without `is_table`,
 * `base` itself is the only row. The test uses the pointers that the region's device sees. */
int accc_rows_are_distinct(struct accc_region *region, const void *base, int is_table, long first, long last,
                           long start, long end);
/* Whether no row of the first table overlaps a row of the second. */
int accc_rows_are_apart(struct accc_region *region, const void *base, int is_table, long first, long last, long start,
                        long end, const void *other_base, int other_is_table, long other_first, long other_last,
                        long other_start, long other_end);
/* Whether two one-dimensional sections have no byte in common. `base` and `other_base` are the current values of the
 * sections' pointers. The answer is no if a pointer has changed since its map was made, and also for an empty section,
 * which may stand for more data. */
int accc_sections_are_apart(const struct accc_map *map, const void *base, const struct accc_map *other,
                            const void *other_base);
/* For a map whose bounds were computed from the host's value of a scalar: whether kernels will see that same value. It
 * may have to wait for the device to find out. If the map's data is present, it answers yes without comparing. */
int accc_scalar_is_current(const struct accc_site *site, int async, const void *variable, unsigned long bytes,
                           const struct accc_map *map);
/* An integer that the bounds of an inferred section depend on, and that a pointer in the construct's data might point
 * to. */
struct accc_integer {
    const char *name;
    const void *variable;
    unsigned long bytes;
    int is_assigned; /* the construct assigns to it by name */
    int has_value;   /* libacc has saved the integer's earlier value in `value` */
    char value[16];
};
/* Called at the start and the end of the construct. If the section of the map at that index was not already present,
 * this stops the program when a pointer is attached to the integer or has changed it. */
void accc_check_integer(struct accc_region *region, unsigned index, struct accc_integer *integer);
/* Converts a pointer that a kernel has set to a host address. A pointer to data that only the device has is
 * unchanged. */
void *accc_host_pointer(struct accc_region *region, void *pointer);

/* ---- Queues and devices ---- */

/* The wait directive. A null `queues` means all queues, and a negative `device` means the current one. */
void accc_wait(const struct accc_site *site, int async, int device, const int *queues, unsigned count);
/* `type` is a device_type name in lower case, or null for the current type. */
void accc_init(const struct accc_site *site, const char *type, int has_number, int number);
void accc_shutdown(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_device(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_default_async(const struct accc_site *site, int async);

/* ---- Kernel fusion (docs/fusion.md) ---- */

/* A variable that host code uses during a chain of launches. A launch must finish before accc_launch returns if it
 * writes the variable, or if it reads the variable and the host writes it. */
struct accc_watched {
    const volatile void *address;
    unsigned long bytes;
    int is_written;
};

/* A stretch of host code in which launches may be held back, and then run in interleaved slices. */
struct accc_chain {
    const struct accc_watched *watched;
    unsigned long count;
};

/* Runs any launches that are held back. It is the chain's cleanup function, and is also called before any code in the
 * chain that could notice the delay. */
void accc_end_fusion(struct accc_chain *chain);

/* Each launch passes an array of values, and the fields below refer to them by index. Value 0 is always 0. */
enum { ACCC_VALUE_ITERATIONS = 1 };

struct accc_number {
    long constant;
    unsigned long value; /* the index of a value to add to the constant */
};

enum {
    ACCC_SPAN_WRITTEN = 1,
    ACCC_SPAN_ROWS = 2,  /* the span holds pointers, and the kernel touches the same part of each one's target */
    ACCC_SPAN_LOADED = 4 /* the launch's values may have been computed from these bytes */
};

/* A range of bytes that the outer loop's lowest iteration may touch. For each following iteration, the range moves on
 * by `stride` bytes. */
struct accc_span {
    unsigned flags;
    unsigned short base;      /* the index of the value that is the base address */
    unsigned short condition; /* 0, or the index of a value that is 0 if the span is not touched at all */
    struct accc_number begin, end, stride, row_begin, row_end;
};

struct accc_fusion {
    const struct accc_span *spans; /* all the memory that the kernel uses */
    unsigned span_count;
    /* To run a slice of the outer loop, libacc moves its lowest and highest index inwards through these two parameters,
     * by `step` for each iteration left out. If `step` is 0, the kernel can only run as a whole, and counts as one
     * iteration. */
    unsigned low, high;
    long step;
    long grain; /* a slice runs at full speed if its number of iterations is a multiple of this */
};

/* ---- Kernels ---- */

/* A kernel's arguments are passed in one struct, in which every field that is not a plain value is a struct
 * accc_pointer. libacc translates `base` to a device address, in the struct itself or in a copy, and the kernel uses
 * it. */
struct accc_pointer {
    void *base;
    const void *inside;  /* the address to look up: the start of the section if one is known, else `base` */
    unsigned long bytes; /* how many bytes from `inside` the kernel may use, or 0 if that is not known */
};

/* Widens `inside` and `bytes` to cover a map's first dimension, unless the pointer has changed since the map was
 * made. */
void accc_add_section(struct accc_pointer *pointer, const struct accc_map *map);

enum {
    ACCC_PARAMETER_VALUE,
    /* A host address, which libacc translates. A null pointer or a device address is left unchanged. Data that was
     * mapped as `p[lower:n]` is also found from `p` itself. If the data is absent, the error names the variable and the
     * clause to add. */
    ACCC_PARAMETER_MAPPED,
    ACCC_PARAMETER_MAYBE_MAPPED, /* the same, but if the data is absent the host address is kept */
    /* A scalar's address, which becomes null unless a data directive or API call has made the scalar present. If it is
     * null, the kernel uses a value that is passed as another parameter. Even with shared memory, the two cases differ
     * for an async launch. */
    ACCC_PARAMETER_IF_PRESENT,
    ACCC_PARAMETER_DEVICE, /* already a device address */
    /* The `bytes` bytes at `inside` are copied at the launch, for the kernel to read. `base` is translated by the same
     * distance. */
    ACCC_PARAMETER_SNAPSHOT,
    /* The same, and copied back before the launch returns, which therefore waits for the kernel. */
    ACCC_PARAMETER_RESULT
};

enum {
    ACCC_ONLY_EQUATED = 1, /* it is only tested for equality with its partner, which may point into another array */
    ACCC_MAY_BE_END = 2,   /* the kernel compares it or steps back from it, so it may point just past its array */
    /* Its section comes from an enclosing construct, so the data that it points into counts too. */
    ACCC_MAY_LEAVE_SECTION = 4,
    ACCC_LOOKS_BACK = 8,     /* the kernel accesses only memory before the address that it holds */
    ACCC_MAY_BE_NEAR = 16,   /* a result that the kernel touches only a few times, as for ACCC_MAP_NEAR */
    ACCC_FOLLOWED = 32,      /* OpenCL code may dereference it */
    ACCC_STORED_THROUGH = 64 /* OpenCL code may store through it */
};

struct accc_parameter {
    const char *name;
    unsigned kind;
    unsigned offset, bytes; /* the field's place in the struct of arguments */
    /* 0, or the number (counting from 1) of a parameter that the kernel subtracts from this one or compares with it.
     * The two must be as far apart on the device as on the host. */
    unsigned partner;
    unsigned flags;
};

/* Tells one call of a CPU kernel which gang it is. */
struct accc_gang {
    unsigned long index, count;   /* this gang's number, and the number of gangs */
    unsigned long id[3], size[3]; /* the same by gang dimension; dimension 1 varies fastest */
    void *partial;                /* this gang's partial results, aligned to 64 bytes */
    void *scratch;                /* memory for this gang alone during the call, aligned to 64 bytes */
    long sliced_bytes;            /* in a slice of fused launches, the total size of their data; else 0 */
};

enum {
    ACCC_KERNEL_ANY_GANGS = 1,     /* all its work is in one gang loop, so any number of gangs will do */
    ACCC_KERNEL_UNEVEN = 2,        /* iterations may differ in cost */
    ACCC_KERNEL_ONE_LANE = 4,      /* OpenCL: work-groups of one work-item */
    ACCC_KERNEL_USES_HEAP = 8,     /* OpenCL: its own code may allocate; routines have their own flags */
    ACCC_KERNEL_WARP_GANGS = 16,   /* OpenCL: a work-group may hold several gangs, where the device has warps */
    ACCC_KERNEL_COSTLY_GANGS = 32, /* OpenCL: each gang has a large fixed cost besides its iterations */
    ACCC_KERNEL_PRINTS = 2048,     /* OpenCL: its own code may print; routines have their own flags */
    /* OpenCL: likewise, it may stop the program or post a call, which the host handles before any later work. */
    ACCC_KERNEL_USES_QUEUE = 4096,
    ACCC_KERNEL_PACKED = 65536, /* OpenCL: with ACC_NVIDIA, it takes its parameters in one struct */
    ACCC_KERNEL_ONE_STEP =
        64 /* OpenCL: the grid needs a work-item for each iteration; it has exact trip counts and no scratch memory */
};

/* More kernel flags, by which libacc chooses among a kernel's OpenCL versions (docs/gpus.md). */
enum {
    ACCC_KERNEL_WIDE_ROWS = 1 << 28, /* the grid's work-groups should extend along the rows */
    ACCC_KERNEL_APART = 1 << 27,     /* it assumes that no parameter aliases data that is stored through another */
    ACCC_KERNEL_SELDOM = 1 << 17,    /* it comes after the APART versions, and runs if their assumption fails */
    ACCC_KERNEL_TEAMS = 1 << 18,     /* a gang takes an iteration of a nest, and its lanes share the body's loops */
    ACCC_KERNEL_PIECES = 1 << 19,    /* the same, but spare gangs take pieces of the body's loop */
    /* A gang takes a few iterations, and its lanes compute terms for their sequential loops. */
    ACCC_KERNEL_RELAY = 1 << 20,
    ACCC_KERNEL_ROWS = 1 << 21,       /* the body's loops step through adjacent elements, and the nest's do not */
    ACCC_KERNEL_COLUMNS = 1 << 22,    /* the nest's loops step through adjacent elements, and the body's do not */
    ACCC_KERNEL_COMBINES = 1 << 23,   /* lanes combine results after the body's loops */
    ACCC_KERNEL_FITS_TEAMS = 1 << 24, /* a work-group divides itself into gangs, by the lengths of its rows */
    ACCC_KERNEL_FETCHES = 1 << 25,    /* it prefetches, which pays when there are few work-items */
    ACCC_KERNEL_HOLDS = 1 << 26       /* a work-item keeps rows of up to ACCC_LONGEST_HELD_ROW elements in registers */
};

struct accc_kernel {
    const struct accc_site *site;
    const struct accc_parameter *parameters;
    unsigned parameter_count;
    unsigned argument_bytes;

    unsigned cpu_flags;
    void (*run)(const void *arguments, const struct accc_gang *gang);
    /* Null, or a function that is called once, after all gangs have run. It gets their partial results in order,
     * `stride` bytes apart. */
    void (*finish)(const void *arguments, void *partials, unsigned long count, unsigned long stride);

    /* The OpenCL code, whose calling convention is in docs/abi.md. `source` is null if OpenCL is not a target. */
    unsigned opencl_flags;
    unsigned grid_rank; /* 1 to 3: that many loops are spread over all work-items. 0: each gang is a work-group */
    const char *symbol;
    const char *source;
    const char *const *needs;
    unsigned pointer_use; /* as in struct accc_routine */

    const struct accc_fusion *fusion; /* or null */
    void *state;                      /* for libacc's use; initially null */
};

enum { ACCC_LONGEST_HELD_ROW = 32 };

/* A launch whose `partial_bytes` exceeds this is never held back or fused with others. */
enum { ACCC_LARGEST_FUSED_PARTIAL = 256 };

/* The shape of a launch: what libacc needs in order to choose the numbers of gangs and lanes. Any choice gives the
 * right result. */
struct accc_shape {
    long gangs[3];               /* from num_gangs or from the compiler; 0 lets libacc choose */
    long workers, vector_length; /* likewise */
    /* Trip counts, or -1 if unknown. On the CPU, [0] is the gang loop's. An OpenCL grid has one for each dimension. For
     * other OpenCL kernels, [0] is the gang loop's, and [1] is that of the longest loop that lanes share. */
    long trips[3];
    long work;                   /* estimated operations in one iteration of the gang loop or grid, or -1 if unknown */
    unsigned long partial_bytes; /* the size of each gang's partial results; if it is 0, `finish` does not run */
    unsigned long gang_bytes;    /* scratch memory for each gang */
    unsigned long lane_bytes;    /* OpenCL: scratch memory for each work-item */
    long row_lanes;              /* the size of a grid's work-groups in dimension 0; 0 lets libacc choose */
    /* Null, or the values for the kernel's `fusion`. The launch may then be held back until the chain ends. */
    const long *values;
    const struct accc_chain *chain;
    /* OpenCL: a launch passes a list of shapes, one for each version of the kernel. `version` is the one that this
     * shape is for, or null for the kernel that is passed to the launch. `next` is null at the end of the list. */
    struct accc_kernel *version;
    const struct accc_shape *next;
};

/* Runs or queues a kernel on the region's device. `shape` is for the region's target. */
void accc_launch(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                 const struct accc_shape *shape);

enum {
    ACCC_COUNTS_SINGLE = 1,           /* the operations are on floats, not doubles */
    ACCC_COUNTS_UNKNOWN_TRIPS = 2,    /* some loop is counted as one iteration */
    ACCC_COUNTS_INDIRECT = 4,         /* `moved_bytes` leaves out accesses whose addresses depend on data */
    ACCC_COUNTS_LOADED_ITERATIONS = 8 /* `iterations` was read from memory, and is invalid if accc_peek has failed */
};

/* The compiler's estimate of the work that one launch does, for profiling tools. */
struct accc_counts {
    int line; /* the line of the kernel's own loop or code */
    unsigned flags;
    double iterations;     /* the trip count of its outermost loop as written, or -1 if there is none */
    double operations;     /* floating-point operations */
    double accessed_bytes; /* the total of all loads and stores */
    double moved_bytes;    /* counts each element once if it is read, and once if it is written */
    double held_bytes;     /* counts each element that is used once */
};

/* While accc_wants_counts is set, generated code calls accc_count_launch to describe the thread's next launch. */
extern int accc_wants_counts;
void accc_count_launch(const struct accc_counts *counts);

enum { ACCC_PEEK_SIGNED = 1, ACCC_PEEK_VARIABLE = 2 /* if the device's copy cannot be read, use the host's */ };

/* Called before the counts are computed. Floating-point exceptions are ignored from here until accc_count_launch. */
void accc_peek_begin(struct accc_region *region, const struct accc_module *module);
/* Reads a loop bound from memory: the integer or pointer that the kernel will find at a host or device address. Any
 * address is safe. One that cannot be read gives 0, and the counts are then marked as unknown. */
long accc_peek(unsigned long address, unsigned bytes, unsigned flags);
double accc_peek_real(unsigned long address, unsigned bytes);
/* The host address of the module's global of that name, or 0 unless there is exactly one. */
unsigned long accc_peek_global(const char *name);
/* For estimates by sampling: how many of a loop's iterations to sample, and the position of each sample as a fraction
 * between 0 and 1. A sample with a negative position is skipped. */
long accc_sample_count(double iterations);
double accc_sample_place(long sample, double iterations);

/* ---- Kernels that the thread pool and an OpenCL device share (docs/scheduling.md) ---- */

/* Where libacc may run a kernel. */
enum {
    /* Only on the OpenCL device, and it may use any data there; launched by accc_launch. */
    ACCC_RUNS_ANYWHERE_IN_MEMORY,
    ACCC_RUNS_ON_OPENCL, /* only on the OpenCL device, but it uses only what its arguments and globals point into */
    ACCC_RUNS_WHOLE,     /* on either device, but not divided */
    ACCC_RUNS_IN_SLICES  /* as two slices of its outer loop, one on each device, if their writes do not overlap */
};

/* A slice of a launch. libacc asks the host code about one slice at a time, through this struct. */
struct accc_slice {
    /* The question, which libacc sets. The first is about the whole loop on ACCC_TARGET_MULTICORE, with `wants_reach`
     * 0. */
    long skipped, dropped; /* iterations left out at the start of the outer loop, and at its end */
    unsigned target;
    int wants_reach;
    /* The host code's answer is these fields, the arguments, the shape, and its calls of accc_reach. */
    unsigned freedom;
    long iterations; /* the trip count of the whole outer loop, or -1 */
    void *state;     /* for libacc's use; initially null */
};

enum {
    ACCC_REACH_WRITTEN = 1,
    ACCC_REACH_ALL = 2,    /* the slice may use the whole allocation: `begin` and `end` are ignored */
    ACCC_REACH_REDUCED = 4 /* on the CPU only `finish` writes it, combining partial results with its old value */
};

/* Reports that the slice may use the bytes from `begin` to `end`, counted from a parameter's `base`. */
void accc_reach(struct accc_slice *slice, unsigned parameter, unsigned flags, long begin, long end);
/* Takes the host code's answer. Returns 1 if `slice` now holds another question, or 0 once it has launched the kernel
 * as accc_launch would. */
int accc_launch_slice(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                      const struct accc_shape *shape, struct accc_slice *slice);

/* The size above which data cannot stay in the processor's caches. It is 0 in a slice whose stores will not be read
 * again soon. */
long accc_cache_bytes(void);
/* For host code: how many threads are likely to share a kernel on the CPU. It is at least 1, and is only a hint. */
long accc_thread_count(void);

/* For routines on the CPU: the gang that the calling thread is running, or gang 0 of 1 outside any kernel. */
const struct accc_gang *accc_gang_self(void);
/* For routines on the CPU: the address at which to use a global. That is the device's copy, if the thread is running a
 * kernel in separate memory and there is such a copy. Otherwise it is `host`. */
void *accc_global_address(const void *host);
/* Whether the calling thread is running a kernel for a device other than the host. */
int accc_on_device(void);

/* Replacements in device code for abort, exit, and stdout (1) or stderr (2). Inside a kernel, the first two report the
 * file and line of the call. */
void accc_abort(const char *file, int line) __attribute__((__noreturn__));
void accc_exit(const char *file, int line, int status) __attribute__((__noreturn__));
void *accc_standard_stream(int descriptor);

#endif
