// An object of an older release links, though libacc has none of its functions any more, and is then refused by name.
// RUN: cc -c %s -o %t.o
// RUN: %accc -acc %t.o -o %t && not %t 2>&1 | FileCheck %s
// RUN: %accc -acc -static-libacc %t.o -o %t && not %t 2>&1 | FileCheck %s
// CHECK: error: solver.c was compiled by an older accc than this libacc's; recompile it
void accc_register(void *module), accc_end_chain(void), accc_needs_doubtful_bounds(void), accc_points_to_scalar(void);

static struct {
    unsigned version, targets;
    const char *file;
} module = {2, 6, "solver.c"};

__attribute__((constructor)) static void load(void)
{
    accc_register(&module);
}

int main(void)
{
    accc_end_chain();
    accc_needs_doubtful_bounds();
    accc_points_to_scalar();
    return 0;
}
