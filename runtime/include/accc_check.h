/* How code compiled with -acc=check reaches libacc's checker. Beside each kernel it has a reference: the same code,
 * sequential, in which pointers hold the device's addresses and every access to memory is a call. The rules of
 * accc_abi.h hold here too: this interface only grows, and the file is C89 that includes nothing and uses no macro. */
#ifndef ACCC_CHECK_H
#define ACCC_CHECK_H

/* ---- Kernels ---- */

struct accc_kernel;

enum { ACCC_CHECK_REDUNDANT = 1 /* every gang runs the code outside the gang loops */ };

struct accc_check_kernel {
    const struct accc_kernel *kernel;
    void (*reference)(const void *arguments); /* gets the kernel's own, translated */
    unsigned flags;
};

/* From a constructor and a destructor of the object file. */
void accc_check_register(const struct accc_check_kernel *kernels, unsigned count);
void accc_check_unregister(const struct accc_check_kernel *kernels, unsigned count);

/* Both leave the launch unchecked from there on, and do not return. The first completes "this kernel is not checked,
 * because it"; the second is for a call that ends the program, which the kernel is about to make too. */
void accc_check_give_up(const char *file, int line, const char *reason);
void accc_check_leave(void);

/* ---- Accesses ---- */

enum { ACCC_CHECK_OPAQUE, ACCC_CHECK_SIGNED, ACCC_CHECK_UNSIGNED, ACCC_CHECK_FLOATING, ACCC_CHECK_POINTER };

/* `count` numbers or pointers, end to end, within what is accessed; or bytes that cannot be compared. */
struct accc_check_part {
    const char *name; /* such as ".x", or empty */
    unsigned kind;
    unsigned long offset, bytes, count;
};

enum {
    ACCC_CHECK_PLAIN,
    ACCC_CHECK_VOLATILE,
    ACCC_CHECK_QUIET, /* a load of what lies around a bit-field, which the program does not make */
    ACCC_CHECK_FLAG,  /* a store of a constant to a scalar variable */
    /* The rest are atomic. */
    ACCC_CHECK_ATOMIC,  /* a write, or a load whose value the program gets */
    ACCC_CHECK_ORDERED, /* an update that does not commute with itself */
    ACCC_CHECK_ADD,     /* updates that do */
    ACCC_CHECK_MULTIPLY,
    ACCC_CHECK_AND,
    ACCC_CHECK_OR,
    ACCC_CHECK_XOR
};

struct accc_check_access {
    const char *file;
    int line;
    const char *variable; /* from which the object is reached */
    const char *pattern;  /* the object, with `[]` for each subscript */
    unsigned mode;
    int parameter; /* the kernel's, if the object must lie in that one's data; else -1 */
    const struct accc_check_part *parts;
    unsigned part_count;
    unsigned long state[2]; /* the runtime's; starts zero */
};

/* `origin` is the pointer from which `address` was computed, and `subscripts` fill the pattern. */
void accc_check_load(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                     void *value);
void accc_check_store(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                      const void *value);

/* A local object begins its life. Returns `address`. */
void *accc_check_declare(const void *address, unsigned long bytes);
/* What fills a local aggregate that has no initialiser. */
enum { ACCC_CHECK_UNSET = 0xA5 };

enum {
    ACCC_CHECK_GLOBAL,
    ACCC_CHECK_STATIC,        /* declared in device code, or a string literal: the CPU's kernels use it where it is */
    ACCC_CHECK_ROUTINE_STATIC /* the same, but they have one that the reference cannot name */
};

/* The address at which the kernel finds an object of static storage. */
void *accc_check_global(const void *host, unsigned long bytes, unsigned kind);

/* ---- Loops whose iterations must be independent ---- */

enum {
    ACCC_CHECK_ASSERTED = 1, /* by the user */
    ACCC_CHECK_GANGS = 2,    /* gangs share it */
    ACCC_CHECK_ONE_LANE = 4  /* and each runs its part in order, so a gang's own variables may carry values */
};

struct accc_check_loop {
    const char *file;
    int line;
    const char *index; /* null if it is no integer */
    unsigned flags;
};

void accc_check_begin(const struct accc_check_loop *loop);
void accc_check_next(long index);
void accc_check_end(void);
/* The iterations of the loop just begun, or outside any those of all loops, have their own copies of these bytes.
 * `rounds` says that those are added or multiplied. */
void accc_check_exempt(const void *address, unsigned long bytes, int rounds);

/* ---- Results that may rightly differ ---- */

/* The device may round this value otherwise. */
void accc_check_inexact(double value, int is_single);
/* What happens next depends on which of these is greater. */
void accc_check_decide(double left, double right);
/* Or on the whole number to which this is rounded, in any direction. */
void accc_check_round(double value);
/* Or on something that the reference cannot know. */
void accc_check_unordered(void);

/* ---- The C library. Each access has the pattern of one byte ---- */

void *accc_check_memmove(struct accc_check_access *to_access, void *to, struct accc_check_access *from_access,
                         const void *from, unsigned long bytes);
void *accc_check_memset(struct accc_check_access *access, void *to, int byte, unsigned long bytes);
int accc_check_memcmp(struct accc_check_access *left_access, const void *left, struct accc_check_access *right_access,
                      const void *right, unsigned long bytes);
int accc_check_strncmp(struct accc_check_access *left_access, const char *left, struct accc_check_access *right_access,
                       const char *right, unsigned long limit);
unsigned long accc_check_strnlen(struct accc_check_access *access, const char *string, unsigned long limit);
char *accc_check_strcpy(struct accc_check_access *to_access, char *to, struct accc_check_access *from_access,
                        const char *from);
void *accc_check_malloc(unsigned long bytes);
void *accc_check_calloc(unsigned long count, unsigned long bytes);
void *accc_check_realloc(struct accc_check_access *access, void *old, unsigned long bytes);
void accc_check_free(void *address);
/* From generators of the reference's own, which leave the program's alone. */
long accc_check_lrand48(void);
double accc_check_drand48(void);
int accc_check_on_device(int type);

#endif
