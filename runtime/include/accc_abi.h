/* How generated code reaches libacc. libacc runs only objects of its own version of this interface, so a release that
 * changes it raises ACCC_ABI_VERSION and the library's soname. The compiler pastes this file, less its preprocessor
 * lines, into what it generates: it must be C89, include nothing and use no macro. */
#ifndef ACCC_ABI_H
#define ACCC_ABI_H

enum { ACCC_ABI_VERSION = 4 };

enum {
    ACCC_TARGET_HOST = 1,
    ACCC_TARGET_MULTICORE = 2,
    ACCC_TARGET_OPENCL = 4,
    ACCC_TARGET_SEPARATE = 8, /* with MULTICORE: the pool works on its own copy of the data */
    ACCC_TARGET_MANAGED = 16, /* with OPENCL: heap data needs no data clause */
    ACCC_TARGET_LENIENT = 32, /* with SEPARATE, which only -acc=check asked for: data in no clause stays the host's */
    ACCC_TARGET_SHARES_HEAP = 64 /* with LENIENT, under -gpu=managed: so does the heap, even where clauses name it */
};

/* The values of acc_async_noval and acc_async_sync. */
enum { ACCC_ASYNC_NOVAL = -1, ACCC_ASYNC_SYNC = -2 };

/* ---- Pointers inside data ---- */

/* `count` pointers, `stride` bytes apart. A list of these ends with a count of 0. */
struct accc_pointer_run {
    unsigned long offset, count, stride;
    int is_followed; /* by code that names this very object; otherwise it follows pointers like these */
};

/* The pointers that device code may follow, in each element of some data. Where libacc copies that data in for one
 * construct or launch, it attaches those whose targets are present. */
struct accc_layout {
    unsigned long element_bytes;
    const struct accc_pointer_run *runs;
    int is_assigned; /* device code may change them, so they come back as host addresses */
};

/* What a kernel or routine does with pointers in memory, which libacc must know before it moves data on a device. */
enum {
    ACCC_LOADS_POINTERS = 1,
    ACCC_STORES_POINTERS = 2,
    ACCC_STORES_ADDRESSES = 4 /* among those are some that it has not loaded, but made from its arguments */
};

/* ---- Deep copy ---- */

enum {
    ACCC_MEMBER_POINTER = 1,  /* its section lies behind it; otherwise the member is an array that holds the section */
    ACCC_MEMBER_CONSTANT = 2, /* its section may be in read-only memory, and is never copied out */
    ACCC_MEMBER_NEEDED = 4,   /* it, or its section, is copied in even by `create` and `copyout` */
    ACCC_MEMBER_EXCLUDED = 8  /* it is neither updated nor copied out */
};

struct accc_dimension;

struct accc_deep_member {
    unsigned long offset, bytes;
    unsigned flags;
    /* If `rank` is not 0, the member has a section. `bounds` stores its dimensions, given the host's struct. */
    unsigned rank;
    void (*bounds)(const char *element, struct accc_dimension *dimensions);
    const char *name;
    const struct accc_deep_type *inner; /* of the section's elements, or else of the member's own; or null */
};

/* A struct that has a `shape` directive, or holds such a struct by value. */
struct accc_deep_type {
    unsigned long bytes;
    const struct accc_deep_member *members; /* only those that need more than a plain copy, in order of offset */
    unsigned count;
};

/* ---- Modules: one for each object file ---- */

/* An OpenCL C function. Symbols are unique across a program: those of static things carry a hash of their module. */
struct accc_routine {
    const char *name;
    const char *symbol;
    const char *source;       /* null if the module only calls it */
    const char *const *needs; /* symbols of the routines and globals that it uses directly, then null */
    unsigned flags;           /* ACCC_KERNEL_USES_HEAP, ACCC_KERNEL_PRINTS and ACCC_KERNEL_USES_QUEUE */
    unsigned pointer_use;     /* ACCC_LOADS_POINTERS and its relatives */
    /* Null, unless a function pointer may lead to it. Code that calls through a pointer of its type needs this symbol.
     */
    const char *call_symbol;
    const char *address_symbol; /* of the global that then holds its address on the host */
};

enum {
    ACCC_GLOBAL_WRITTEN = 1,  /* by some routine of this module */
    ACCC_GLOBAL_POINTER = 2,  /* its device copy must point to the device's copy of its target */
    ACCC_GLOBAL_RESIDENT = 4, /* a constant, or static inside device code: copied in on first use, and kept */
    ACCC_GLOBAL_FUNCTION =
        8 /* no variable, but a function: a device is given its host address, and nothing is mapped */
};

/* A variable of static storage that routines use. If it is absent at a launch that needs it, and not resident, it is
 * copied in for that launch, and out again if written. Several modules may list the same symbol. */
struct accc_global {
    const char *name;
    const char *symbol;
    void *host;
    unsigned long bytes; /* 0 if its type is incomplete in this module */
    unsigned flags;
    const struct accc_layout *layout;  /* or null */
    const struct accc_deep_type *deep; /* likewise */
};

/* With ACCC_TARGET_MANAGED, OpenCL code that loads or stores pointers uses these globals, for their device
 * addresses alone: where the host's managed heap starts, and where the device's mirror of it starts and ends. Such a
 * kernel may reach all of that heap. A pointer that is counted from the heap lies at or above the floor, and less than
 * twice as far above the heap's start as the floor is below it. */
extern char accc_managed_heap, accc_managed_mirror, accc_managed_mirror_end, accc_managed_floor;

struct accc_module {
    unsigned version; /* it and `file` keep their places, so that an object of any version can be refused by name */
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
/* The same for a program or a shared library whose link had -cuda, or named a library of CUDA's. */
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
    /* What a clause does. `create` and `delete` are none of these, `copy` is the first two, `update device` is IN and
     * `update self` is OUT. */
    ACCC_MAP_IN = 1,
    ACCC_MAP_OUT = 2,
    ACCC_MAP_PRESENT = 4,
    ACCC_MAP_NO_CREATE = 8,
    ACCC_MAP_ATTACH =
        16, /* only attach `pointer`, or on exit detach it. With PRESENT, only if it is not attached, and for good */
    /* Modifiers. */
    ACCC_MAP_ZERO = 32,
    ACCC_MAP_ALWAYS_IN = 64,
    ACCC_MAP_ALWAYS_OUT = 128,
    ACCC_MAP_CAPTURE = 256,
    ACCC_MAP_FINALIZE = 512,
    ACCC_MAP_IF_PRESENT = 1024,
    /* No clause asked for it, so it may be partly present: the absent parts are then mapped. With `bytes` it is a whole
     * object, and a dimension says which part of that is used. Without, its section was inferred for a pointer. */
    ACCC_MAP_IMPLICIT = 2048,
    ACCC_MAP_DEVICE_RESIDENT = 4096,
    ACCC_MAP_LINK = 8192,
    ACCC_MAP_DEVICEPTR = 16384, /* accc_declare only: a pointer whose value is a device address, copied in as it is */
    /* The rest go with IMPLICIT. */
    ACCC_MAP_LOOSE = 32768,  /* the section holds all that is used, but its ends may not exist. libacc empties it if the
                                array is present */
    ACCC_MAP_SPARSE = 65536, /* some of its bytes may not be written, and those must not be copied out */
    ACCC_MAP_CONSTANT = 131072,  /* the object may be in read-only memory */
    ACCC_MAP_UNBOUNDED = 262144, /* a pointer that is followed to unknown places: nothing is mapped for it */
    ACCC_MAP_REMAINDER = 524288, /* explicit clauses may name some of its members, and alone say how those are copied */
    /* With IN, and with or without IMPLICIT: a scalar that the construct's kernels touch only a few times, such as a
     * reduction's result. Its device copy may lie in host memory that the device can reach. */
    ACCC_MAP_NEAR = 1048576,
    /* On `exit data` and `update`: the item is a pointer with no bounds, by which programs often mean its target. */
    ACCC_MAP_BARE_POINTER = 2097152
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
    const struct accc_layout *layout; /* or null */
    const void *owner; /* null, or the pointer to the struct or array of which `base` is a member or row */
    unsigned grain;    /* with SPARSE: each store covers whole aligned pieces of so many bytes, a power of two */
    const struct accc_deep_type *deep; /* null, or the type of its elements, whose targets are mapped with them */
};

/* A data or compute construct in progress, on its function's stack. */
struct accc_region {
    unsigned target;    /* set by accc_region_begin: ACCC_TARGET_HOST, _MULTICORE or _OPENCL */
    unsigned is_split;  /* likewise: kernels that can should use accc_launch_slice */
    unsigned is_direct; /* likewise: launches run on the pool with their arguments as they are, and need no sections */
    void *state[15];
};

enum {
    ACCC_REGION_COMPUTE = 1,
    ACCC_REGION_LOCAL = 2 /* `if` was false or `self` true: map nothing, and run kernels on the calling thread */
};

/* The target of the calling thread's current device, as in struct accc_region. */
unsigned accc_current_target(const struct accc_site *site);

/* The maps stay alive and unchanged until the region ends. The end is on the same queue as the beginning. */
void accc_region_begin(struct accc_region *region, const struct accc_site *site, unsigned flags, int async,
                       const struct accc_map *maps, unsigned count);
void accc_region_end(struct accc_region *region);
/* Waits for the queue on which it began, if any. */
void accc_region_wait(struct accc_region *region);

/* While a thread's chain is open, its synchronous directives may return before the device has finished their work.
 * Closing the chain waits for that work. A chain starts closed. This opens or closes it, and returns whether it was
 * open. */
int accc_open_chain(int is_open);
/* A cleanup function, which puts back what accc_open_chain returned. */
void accc_restore_chain(const int *was_open);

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
/* Whether two sections of one dimension share no byte. An empty one may stand for more, and so is not apart. Nor is
 * one whose pointer has changed: each `base` is its pointer's value now. */
int accc_sections_are_apart(const struct accc_map *map, const void *base, const struct accc_map *other,
                            const void *other_base);
/* For a map whose bounds were worked out from the host's value of a scalar: whether kernels will see the value that the
 * host has now, after any wait for it. It says yes without looking if the map's data is present. */
int accc_scalar_is_current(const struct accc_site *site, int async, const void *variable, unsigned long bytes,
                           const struct accc_map *map);
/* An integer on which an inferred section rests, and to which the construct's members or rows could lead. */
struct accc_integer {
    const char *name;
    const void *variable;
    unsigned long bytes;
    int is_assigned; /* by name, in the construct */
    int has_value;   /* libacc keeps the value that it saw first */
    char value[16];
};
/* Called as the construct begins and as it ends. If the section of the map at that index was absent, this stops the
 * program when a pointer is attached to the integer, or has changed it. */
void accc_check_integer(struct accc_region *region, unsigned index, struct accc_integer *integer);
/* The host's form of a pointer that a kernel has set. One to data that only the device has stays as it is. */
void *accc_host_pointer(struct accc_region *region, void *pointer);

/* ---- Queues and devices ---- */

/* `queues` is null for all of them, and `device` negative for the current one. */
void accc_wait(const struct accc_site *site, int async, int device, const int *queues, unsigned count);
/* `type` is a device_type name in lower case, or null for the current type. */
void accc_init(const struct accc_site *site, const char *type, int has_number, int number);
void accc_shutdown(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_device(const struct accc_site *site, const char *type, int has_number, int number);
void accc_set_default_async(const struct accc_site *site, int async);

/* ---- Kernels that may run together ---- */

/* A variable that the host uses during a chain. A launch that writes it, or reads it if the host writes it, must have
 * finished when it returns. */
struct accc_watched {
    const volatile void *address;
    unsigned long bytes;
    int is_written;
};

/* Host code in which launches may be held back, to run in slices among each other. */
struct accc_chain {
    const struct accc_watched *watched;
    unsigned long count;
};

/* Runs whatever is held: as a cleanup function, and before a part of the chain that could tell. */
void accc_end_fusion(struct accc_chain *chain);

/* A launch comes with values, which the fields below give by their places. The first is 0. */
enum { ACCC_VALUE_ITERATIONS = 1 };

struct accc_number {
    long constant;
    unsigned long value; /* to add to it */
};

enum {
    ACCC_SPAN_WRITTEN = 1,
    ACCC_SPAN_ROWS = 2,  /* it holds pointers, and what is touched is the same part of each one's target */
    ACCC_SPAN_LOADED = 4 /* the launch's values may have been computed from it */
};

/* Bytes that the outer loop's lowest iteration may touch. Each of the next touches those `stride` bytes further on. */
struct accc_span {
    unsigned flags;
    unsigned short base;      /* the value from which the bytes count */
    unsigned short condition; /* 0, or a value that is 0 if none of them is touched */
    struct accc_number begin, end, stride, row_begin, row_end;
};

struct accc_fusion {
    const struct accc_span *spans; /* all that the kernel reaches */
    unsigned span_count;
    /* The parameters that move the loop's lowest and highest index inwards, by `step` for each iteration left out. If
     * `step` is 0 the kernel runs only as a whole, and counts as one iteration. */
    unsigned low, high;
    long step;
    long grain; /* a slice runs at full speed if it has a multiple of so many iterations */
};

/* ---- Kernels ---- */

/* A kernel's arguments are one struct. Each field but a value is a struct accc_pointer, whose `base` the kernel uses
 * once the runtime has translated it, in a copy of the struct or in the struct itself. */
struct accc_pointer {
    void *base;
    const void *inside;  /* the address to look up: the start of the section if one is known, else `base` */
    unsigned long bytes; /* how much from `inside` the kernel may use, or 0 if that is not known */
};

/* Widens `inside` and `bytes` to hold a map's first dimension, unless the pointer has changed since the map was made.
 */
void accc_add_section(struct accc_pointer *pointer, const struct accc_map *map);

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

enum {
    ACCC_ONLY_EQUATED = 1,      /* with its partner, which may therefore be of another array */
    ACCC_MAY_BE_END = 2,        /* the kernel compares it or steps back from it, so it may point just past its array */
    ACCC_MAY_LEAVE_SECTION = 4, /* its section is an enclosing construct's, and what it points into counts too */
    ACCC_LOOKS_BACK = 8,        /* all that the kernel reaches through it lies before it */
    ACCC_MAY_BE_NEAR = 16,      /* a result that the kernel touches only a few times, as for ACCC_MAP_NEAR */
    ACCC_FOLLOWED = 32,         /* OpenCL code may use what it points to */
    ACCC_STORED_THROUGH = 64    /* and change that */
};

struct accc_parameter {
    const char *name;
    unsigned kind;
    unsigned offset, bytes; /* of the field */
    /* 0, or the number from 1 of a parameter that the kernel subtracts from this one or compares with it. Their data
     * must keep its distance. */
    unsigned partner;
    unsigned flags;
};

/* What one call of a CPU kernel is to do. */
struct accc_gang {
    unsigned long index, count;   /* among all gangs */
    unsigned long id[3], size[3]; /* the same by gang dimension; dimension 1 varies fastest */
    void *partial;                /* this gang's partial results, aligned to 64 bytes */
    void *scratch;                /* this gang's alone during the call, aligned to 64 bytes */
    long sliced_bytes;            /* for a slice of fused launches, the size of all their data; else 0 */
};

enum {
    ACCC_KERNEL_ANY_GANGS = 1,     /* all its work is in one gang loop, so it may run with more gangs or fewer */
    ACCC_KERNEL_UNEVEN = 2,        /* iterations may differ in cost */
    ACCC_KERNEL_ONE_LANE = 4,      /* OpenCL: work-groups of one work-item */
    ACCC_KERNEL_USES_HEAP = 8,     /* OpenCL: its own code may allocate; routines say so for theirs */
    ACCC_KERNEL_WARP_GANGS = 16,   /* OpenCL: a work-group may hold several gangs, where the device has warps */
    ACCC_KERNEL_COSTLY_GANGS = 32, /* OpenCL: a gang has much to do besides its iterations */
    ACCC_KERNEL_PRINTS = 2048,     /* OpenCL: its own code may send text to the host; routines say so for theirs */
    ACCC_KERNEL_USES_QUEUE = 4096, /* OpenCL: likewise a stop or a call, which the host serves before any later work */
    ACCC_KERNEL_PACKED = 65536,    /* OpenCL: with ACC_NVIDIA, it takes its parameters in one struct */
    ACCC_KERNEL_ONE_STEP =
        64 /* OpenCL: the grid has exact trips and no scratch memory, and needs a work-item for each */
};

/* More of them, by which libacc chooses among a kernel's versions for OpenCL. */
enum {
    ACCC_KERNEL_WIDE_ROWS = 1 << 28,  /* its grid's work-groups should lie along the rows */
    ACCC_KERNEL_APART = 1 << 27,      /* it assumes that no parameter reaches what is stored through another */
    ACCC_KERNEL_SELDOM = 1 << 17,     /* it follows those that do, and runs where that is false */
    ACCC_KERNEL_TEAMS = 1 << 18,      /* a gang takes an iteration of a nest, and its lanes share the body's loops */
    ACCC_KERNEL_PIECES = 1 << 19,     /* the same, but spare gangs take pieces of the body's loop */
    ACCC_KERNEL_RELAY = 1 << 20,      /* a gang takes a few iterations, and its lanes feed their sequential loops */
    ACCC_KERNEL_ROWS = 1 << 21,       /* neighbouring elements belong to the body's loops, and not to the nest's */
    ACCC_KERNEL_COLUMNS = 1 << 22,    /* the opposite */
    ACCC_KERNEL_COMBINES = 1 << 23,   /* lanes combine results after the body's loops */
    ACCC_KERNEL_FITS_TEAMS = 1 << 24, /* a work-group divides itself into gangs, by the lengths of its rows */
    ACCC_KERNEL_FETCHES = 1 << 25,    /* it asks for memory early, which pays where work-items are few */
    ACCC_KERNEL_HOLDS = 1 << 26       /* a work-item keeps rows of up to ACCC_LONGEST_HELD_ROW elements in registers */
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
    unsigned pointer_use; /* as in struct accc_routine */

    const struct accc_fusion *fusion; /* or null */
    void *state;                      /* the runtime's; starts null */
};

enum { ACCC_LONGEST_HELD_ROW = 32 };

/* A launch with more `partial_bytes` is never held back, or run in slices among others. */
enum { ACCC_LARGEST_FUSED_PARTIAL = 256 };

/* Any shape gives the right result; these steer the choice. */
struct accc_shape {
    long gangs[3];               /* from num_gangs or the compiler; 0 leaves it to the runtime */
    long workers, vector_length; /* likewise */
    /* Iterations, or -1 if unknown. On the CPU, [0] is of the gang loop. For an OpenCL grid, of each dimension. For
     * other OpenCL kernels, [0] is of the gang loop and [1] of the longest loop that lanes share. */
    long trips[3];
    long work;                   /* rough operations in one iteration of the gang loop or grid, or -1 if unknown */
    unsigned long partial_bytes; /* for each gang; if it is 0, `finish` does not run */
    unsigned long gang_bytes;    /* scratch memory for each gang */
    unsigned long lane_bytes;    /* and, in OpenCL, for each work-item */
    long row_lanes;              /* for a grid's work-groups, along dimension 0; 0 leaves it to the runtime */
    /* Null, or the values for the kernel's `fusion`. The launch may then be held back until the chain ends. */
    const long *values;
    const struct accc_chain *chain;
    /* OpenCL: null, or the version of the kernel that this shape is for; and null, or the shape of another version. */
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
    ACCC_COUNTS_LOADED_ITERATIONS = 8 /* `iterations` means nothing if a peek has failed */
};

/* The compiler's estimate of all that one launch does. */
struct accc_counts {
    int line; /* of the kernel's own loop or code */
    unsigned flags;
    double iterations;     /* of its outermost loop as written, or -1 if there is no such number */
    double operations;     /* floating-point ones */
    double accessed_bytes; /* of every load and store */
    double moved_bytes;    /* each element that it reads once, and each that it writes once */
    double held_bytes;     /* each element once */
};

/* While the variable is set, the function describes the calling thread's next launch. */
extern int accc_wants_counts;
void accc_count_launch(const struct accc_counts *counts);

enum { ACCC_PEEK_SIGNED = 1, ACCC_PEEK_VARIABLE = 2 /* the host's own copy will do if no other can be had */ };

/* Comes before the counts are worked out. No floating-point exception counts until they have been given. */
void accc_peek_begin(struct accc_region *region, const struct accc_module *module);
/* For loop bounds in memory: the integer or pointer that the kernel will find at a host or device address. Any address
 * is safe. One that cannot be read gives 0, and the counts are then marked as unknown. */
long accc_peek(unsigned long address, unsigned bytes, unsigned flags);
double accc_peek_real(unsigned long address, unsigned bytes);
/* The host address of the module's only global of that name, or 0. */
unsigned long accc_peek_global(const char *name);
/* How many of so many iterations to look at, and where each lies, between 0 and 1. A negative place is skipped. */
long accc_sample_count(double iterations);
double accc_sample_place(long sample, double iterations);

/* ---- Kernels that the pool and an OpenCL device share ---- */

/* How free libacc is to place a kernel. */
enum {
    ACCC_RUNS_ANYWHERE_IN_MEMORY, /* on the OpenCL device, and may reach any of its data: it uses accc_launch */
    ACCC_RUNS_ON_OPENCL,          /* and reaches only what its arguments and globals point into */
    ACCC_RUNS_WHOLE,              /* on either device */
    ACCC_RUNS_IN_SLICES           /* of its outer loop, one on each, if what they write is apart */
};

/* One part of a launch, which libacc asks the host code to describe. */
struct accc_slice {
    /* The question. It starts as the whole loop, for ACCC_TARGET_MULTICORE, without its reach. */
    long skipped, dropped; /* iterations left out at the start of the outer loop, and at its end */
    unsigned target;
    int wants_reach;
    /* Part of the answer, with the arguments, the shape, and calls of accc_reach. */
    unsigned freedom;
    long iterations; /* of the whole outer loop, or -1 */
    void *state;     /* the runtime's; starts null */
};

enum {
    ACCC_REACH_WRITTEN = 1,
    ACCC_REACH_ALL = 2,    /* of the allocation: `begin` and `end` mean nothing */
    ACCC_REACH_REDUCED = 4 /* on the CPU only `finish` writes it, by combining partial results with what it holds */
};

/* The slice may use the bytes from `begin` to `end`, counted from a parameter's `base`. */
void accc_reach(struct accc_slice *slice, unsigned parameter, unsigned flags, long begin, long end);
/* Takes an answer. Returns 1 with another question, or 0 once it has done what accc_launch does. */
int accc_launch_slice(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                      const struct accc_shape *shape, struct accc_slice *slice);

/* Data larger than this cannot stay in the processor's caches. To a slice whose stores nothing reads soon, it is 0. */
long accc_cache_bytes(void);
/* For the host: how many threads are likely to share a kernel on the CPU. It is at least 1, and only steers choices. */
long accc_thread_count(void);

/* For routines on the CPU: the gang that the calling thread is running, or gang 0 of 1 outside any kernel. */
const struct accc_gang *accc_gang_self(void);
/* The same routines' view of a global: the device's copy, if the thread is running a kernel in separate memory and
 * there is one; else `host`. */
void *accc_global_address(const void *host);
/* Whether the calling thread is running a kernel for a device other than the host. */
int accc_on_device(void);

/* What device code has for abort, exit, and stdout (1) or stderr (2). Inside a kernel the first two say where. */
void accc_abort(const char *file, int line) __attribute__((__noreturn__));
void accc_exit(const char *file, int line, int status) __attribute__((__noreturn__));
void *accc_standard_stream(int descriptor);

#endif
