/* The typed tree, which every pass works on. It is C in which each name points to its declaration and each conversion
 * is a node. Parentheses, typedefs and type declarations have no node.
 *
 * All kinds of node keep their children in the same fields, so one walk (walk.h) handles them all. A node has exactly
 * one parent: clone it to use it twice. */
#ifndef FRONTEND_TREE_TREE_H
#define FRONTEND_TREE_TREE_H

#include "frontend/tree/type.h"
#include "support/source.h"

typedef LIST(struct variable *) variable_list;
typedef LIST(struct function *) function_list;
typedef LIST(struct expr *) expr_list;
typedef LIST(struct stmt *) stmt_list;

enum storage {
    STORAGE_AUTOMATIC,
    STORAGE_PARAMETER,
    STORAGE_STATIC_LOCAL,
    STORAGE_INTERNAL, /* static, at file scope */
    STORAGE_EXTERNAL  /* also when declared `extern` inside a function */
};

/* A variable. All declarations of one object share this struct, which has the most complete of their types. */
struct variable {
    const char *name;
    const struct type *type; /* a parameter declared as an array is a pointer */
    enum storage storage;
    size_t offset;         /* of its name, in its first declaration */
    struct span scope;     /* the block or `for` statement that declares it; else empty */
    uint64_t alignment;    /* from _Alignas or an attribute; else 0 */
    bool is_generated;     /* made by accc: never shown to users. Its name starts with `__acc_` */
    bool is_address_taken; /* `&` is applied to it, or to a part of it, somewhere in a converted function */
    bool is_thread_local;
    bool is_inlined;           /* lowering made it for a variable of an inlined function */
    bool is_file_scope;        /* has a declaration at file scope */
    struct span register_word; /* where the declaration says `register` */
    /* For a parameter declared as an array with a bound, the array type as written. */
    const struct type *declared_array;
    /* Set on the generated `long` variables that hold the lengths of variable-length arrays. Each such dimension of a
     * variable, parameter or typedef has one, declared just before it (for a parameter, at the start of the body).
     * These variables do not exist in host code, which uses this C text instead, such as `sizeof a[0] / sizeof
     * a[0][0]`. */
    const char *host_extent;
    const struct expr *constant; /* the value of a const global number that is defined here; or null */
    expr_list table; /* the elements, in memory order, of a small const array that is defined here; or empty */
    struct region_storage *storage_plan; /* set by lowering */
    const struct variable *points_to;    /* set by lowering: the variable that a kernel reaches through this pointer */
};

/* One per function: redeclarations share it. */
struct function {
    const char *name;
    const struct type *type;
    size_t offset;
    bool is_static;
    bool is_defined;           /* in this unit, whether or not it has a `body` */
    bool is_bare_inline;       /* an inline definition that provides no external one (C11 6.7.4) */
    bool is_file_scope;        /* has a declaration at file scope */
    bool is_undeclared;        /* only ever declared implicitly, by a call */
    bool is_library;           /* a builtin, or first declared in a system header or in accc's own headers */
    bool is_renamed;           /* the user's asm label, alias or pragma makes the name stand for another function */
    bool keeps_calls;          /* an attribute forbids inlining it, or may let another definition replace it */
    bool is_address_taken;     /* it is device code, and the unit names it somewhere other than in a call */
    struct directive *routine; /* its routine directive, named or not, or null */
    variable_list parameters;
    struct stmt *body;                /* null unless it is defined here and was converted: see struct unit */
    struct stmt *host_body;           /* null unless it is among the unit's `host_functions` */
    struct routine_plan *plan;        /* set by lowering */
    struct function_summary *summary; /* likewise */
};

enum operator_kind {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_COMMA,
    OPERATOR_NEGATE,
    OPERATOR_PLUS,
    OPERATOR_NOT,
    OPERATOR_COMPLEMENT, /* of a complex number, its conjugate */
    OPERATOR_REAL,
    OPERATOR_IMAGINARY,
    OPERATOR_MAX, /* this and the rest are used only as reduction operators */
    OPERATOR_MIN,
    OPERATOR_FMAX, /* like the functions fmax and fmin, which ignore a NaN */
    OPERATOR_FMIN
};

const char *operator_spelling(enum operator_kind op);
/* C's binding strength: 1 for the comma, 2 for assignment, 3 for ?:, up to 13 for `*` and 14 for unary operators. */
int operator_precedence(enum operator_kind op);
bool operator_is_comparison(enum operator_kind op);
/* The comparison that says the same with its operands exchanged. */
enum operator_kind operator_mirrored(enum operator_kind op);

enum expr_kind {
    EXPR_INTEGER,  /* also characters, enumerators, and constant sizeof, _Alignof and offsetof */
    EXPR_FLOATING, /* `text` as written; of complex type if it is an imaginary constant */
    EXPR_STRING,   /* `text` as written, adjacent literals joined by a space; __func__ too. Of array type */
    EXPR_VARIABLE, /* an lvalue; reading one needs no node */
    EXPR_FUNCTION,
    EXPR_UNARY,
    EXPR_BINARY,    /* in pointer + integer, the pointer comes first */
    EXPR_ASSIGN,    /* `op` is OPERATOR_NONE for plain `=` */
    EXPR_INCREMENT, /* `op` is OPERATOR_ADD or OPERATOR_SUBTRACT */
    EXPR_CONDITIONAL,
    EXPR_CONVERT, /* an implicit one that changes only qualifiers is left out */
    EXPR_DECAY,   /* array or function to pointer */
    EXPR_ADDRESS,
    EXPR_DEREFERENCE,
    EXPR_INDEX,       /* pointer, then integer */
    EXPR_MEMBER,      /* `p->m` becomes `(*p).m`; each anonymous struct on the way has its own node */
    EXPR_CALL,        /* the callee (a bare EXPR_FUNCTION if direct, else a pointer), then converted arguments */
    EXPR_SIZEOF,      /* of a variable-length array type */
    EXPR_INITIALIZER, /* a flattened `{...}`: operand i initialises the subobject `paths[i]`; the rest is zero */
    EXPR_LITERAL,     /* a compound literal; its operand is an EXPR_INITIALIZER */
    EXPR_STATEMENT,   /* GNU's ({ ... }) */
    EXPR_OPAQUE       /* anything else, such as asm: pieces of source text with converted operands between them */
};

struct designator {
    const struct member *member; /* null for an array element */
    int64_t index;
};
typedef LIST(struct designator) designator_path; /* empty for a scalar in braces */

struct opaque_piece {
    const char *text;        /* has no line markers */
    const struct type *type; /* a type declared inside a function, to print after the text; or null */
    bool has_operand;        /* the next operand follows the text */
};

struct expr {
    enum expr_kind kind;
    enum operator_kind op;
    const struct type *type;
    bool may_alias; /* type-based alias analysis is off: the object may overlap one of any type */
    bool wraps;     /* -fwrapv: signed arithmetic is modular */
    bool is_exact;  /* lowering made this conversion from `long` to `int`, and the value is known to fit */
    /* Lowering sets these. The last two are set in the body of a loop nest. */
    bool is_shielded;  /* hide it from the device's optimiser, which is known to miscompile it */
    bool is_discarded; /* a call whose result is not used */
    bool is_host_only; /* a call that `acc_on_device` keeps every OpenCL device from making */
    bool may_be_dead;  /* a call under an `acc_on_device` test that some OpenCL devices never reach */
    bool is_carried;   /* it is or uses an object that a lane carries from one iteration to the next */
    bool is_steady;    /* it loads an integer or a pointer that the iteration does not change */
    struct span span;
    expr_list operands;
    union {
        uint64_t integer; /* sign-extended if the type is signed */
        const char *text;
        struct variable *variable;
        struct function *function; /* on a call: null, or the host's callee where a bind clause replaced it */
        const struct member *member;
        /* For a compound assignment, the type in which the operation is done. The right operand already has this type,
         * and the left is converted to it. For shifts and pointers it is the promoted type of the left operand, and the
         * right operand keeps its own type. */
        const struct type *computation;
        const struct type *measured; /* EXPR_SIZEOF */
        bool is_postfix;
        bool is_implicit; /* EXPR_CONVERT */
        const designator_path *paths;
        struct stmt *block;
        struct {
            LIST(struct opaque_piece) pieces;
            const char *what;  /* for messages: "an asm statement" */
            bool is_empty_asm; /* it has no instruction, and only keeps the optimiser from moving code */
        } opaque;
    };
};

enum stmt_kind {
    STMT_BLOCK,      /* `children`; also the empty statement */
    STMT_DECLARE,    /* one `variable`, with `value` if initialised. `extern` declarations leave no node */
    STMT_EXPRESSION, /* `value` */
    STMT_IF,         /* `value`, `body`, and maybe `otherwise` */
    STMT_FOR,        /* `children` (declarations or one expression statement), `value`, `step`, `body` */
    STMT_WHILE,      /* `value`, `body` */
    STMT_DO,
    STMT_SWITCH,
    STMT_CASE,  /* `value` (null for default), `step` for the end of a GNU range, `body` */
    STMT_LABEL, /* `label`, `body` */
    STMT_GOTO,  /* `label` */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,    /* maybe `value` */
    STMT_DIRECTIVE, /* `directive`, and `body` if it is a construct. The span starts at the `#` */
    /* Made by lowering. */
    STMT_ATOMIC,  /* `atomic`; `body` is the same operation as a plain statement */
    STMT_LAUNCH,  /* `kernel` */
    STMT_LEADER,  /* only a gang's first lane runs `body` */
    STMT_STREAM,  /* `body` stores a variable to an array's next element, bypassing the cache if `value` is true */
    STMT_BARRIER, /* a gang's lanes wait for each other */
    STMT_COMBINE  /* reduces the scalar `value` over all lanes with `op`; every lane gets the result */
};

struct stmt {
    enum stmt_kind kind;
    struct span span; /* includes the closing `;` */
    stmt_list children;
    struct expr *value, *step;
    struct stmt *body, *otherwise;
    union {
        struct variable *variable;
        const char *label;
        struct directive *directive;
        struct loop_plan *loop; /* for STMT_FOR and any inlined loop; set by lowering */
        struct atomic_plan *atomic;
        struct kernel *kernel;
        enum operator_kind op;
    };
};

#endif
