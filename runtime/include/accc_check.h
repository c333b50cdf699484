/* The interface between code that is compiled with -acc=check and libacc's checker. Programs do not use it directly.
 *
 * For each kernel, the compiler also generates a reference. That is a sequential version of the same code, in which
 * pointers hold device addresses and every memory access is a call to the checker. This interface may only grow. Like
 * accc_abi.h, the file must be C89, include nothing and use no macro. */
#ifndef ACCC_CHECK_H
#define ACCC_CHECK_H

/* ---- Kernels ---- */

struct accc_kernel;

enum { ACCC_CHECK_REDUNDANT = 1 /* every gang runs the code outside the gang loops */ };

struct accc_check_kernel {
    const struct accc_kernel *kernel;
    void (*reference)(const void *arguments); /* takes the kernel's arguments, after translation */
    unsigned flags;
};

/* Called from a constructor and a destructor of the object file. */
void accc_check_register(const struct accc_check_kernel *kernels, unsigned count);
void accc_check_unregister(const struct accc_check_kernel *kernels, unsigned count);

/* Both abandon the check of the current launch, and do not return. accc_check_give_up prints a warning that ends in
 * "because it `reason`". accc_check_leave is silent: it replaces a call that ends the program, which the kernel is
 * about to make too. */
void accc_check_give_up(const char *file, int line, const char *reason);
void accc_check_leave(void);

/* ---- Accesses ---- */

enum { ACCC_CHECK_OPAQUE, ACCC_CHECK_SIGNED, ACCC_CHECK_UNSIGNED, ACCC_CHECK_FLOATING, ACCC_CHECK_POINTER };

/* Part of an accessed object: `count` consecutive numbers or pointers, or opaque bytes that cannot be compared. */
struct accc_check_part {
    const char *name; /* such as ".x", or empty */
    unsigned kind;
    unsigned long offset, bytes, count;
};

enum {
    ACCC_CHECK_PLAIN,
    ACCC_CHECK_VOLATILE,
    ACCC_CHECK_QUIET, /* a load of the bytes around a bit-field, which the program itself does not make */
    ACCC_CHECK_FLAG,  /* a store of a constant to a scalar variable */
    /* The rest are atomic. */
    ACCC_CHECK_ATOMIC,  /* a write, or a load whose value the program gets */
    ACCC_CHECK_ORDERED, /* an update whose result depends on the order of the updates */
    ACCC_CHECK_ADD,     /* this and the rest are updates that commute */
    ACCC_CHECK_MULTIPLY,
    ACCC_CHECK_AND,
    ACCC_CHECK_OR,
    ACCC_CHECK_XOR
};

struct accc_check_access {
    const char *file;
    int line;
    const char *variable; /* the variable through which the object is reached */
    const char *pattern;  /* the object, with `[]` for each subscript */
    unsigned mode;
    int parameter; /* the index of the kernel parameter whose data must contain the object; else -1 */
    const struct accc_check_part *parts;
    unsigned part_count;
    unsigned long state[2]; /* for the checker's use; initially zero */
};

/* A checked load and store. `origin` is the pointer from which `address` was computed. `subscripts` has a value for
 * each `[]` in the access's pattern. */
void accc_check_load(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                     void *value);
void accc_check_store(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                      const void *value);

/* Tells the checker that a local object's lifetime begins. Returns `address`. */
void *accc_check_declare(const void *address, unsigned long bytes);
/* The byte that fills a local array or struct that has no initialiser. */
enum { ACCC_CHECK_UNSET = 0xA5 };

enum {
    ACCC_CHECK_GLOBAL,
    ACCC_CHECK_STATIC,        /* a static variable in device code, or a string literal: CPU kernels use it in place */
    ACCC_CHECK_ROUTINE_STATIC /* the same, but CPU kernels use a copy that the reference cannot name */
};

/* The address at which the kernel finds an object of static storage. */
void *accc_check_global(const void *host, unsigned long bytes, unsigned kind);

/* ---- Loops whose iterations must be independent ---- */

enum {
    ACCC_CHECK_ASSERTED = 1, /* the user said that the loop is parallel */
    ACCC_CHECK_GANGS = 2,    /* its iterations are divided among gangs */
    ACCC_CHECK_ONE_LANE = 4  /* each gang runs its iterations in order, so its private variables may carry values */
};

struct accc_check_loop {
    const char *file;
    int line;
    const char *index; /* the index's name, or null if it is not an integer */
    unsigned flags;
};

void accc_check_begin(const struct accc_check_loop *loop);
void accc_check_next(long index);
void accc_check_end(void);
/* Exempts bytes from dependence checks, because each iteration has its own copy, as for a reduction. This applies to
 * the loop that has just begun, or to all loops if called outside any. `rounds` says that the copies are added or
 * multiplied, which may round differently. */
void accc_check_exempt(const void *address, unsigned long bytes, int rounds);

/* ---- Results that may legitimately differ ---- */

/* The device may round this value differently. */
void accc_check_inexact(double value, int is_single);
/* What the code does next depends on which of these is greater. */
void accc_check_decide(double left, double right);
/* What the code does next depends on the integer to which this value is rounded, in any direction. */
void accc_check_round(double value);
/* What the code does next depends on something that the reference cannot know. */
void accc_check_unordered(void);

/* ---- Replacements for the C library. The pattern of each access describes one byte ---- */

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
/* These use the reference's own generator, so the program's random sequence is not disturbed. */
long accc_check_lrand48(void);
double accc_check_drand48(void);
int accc_check_on_device(int type);

#endif
