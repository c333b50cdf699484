// No known input overflows the translator's stack, so this runs endless recursion on it. Another fault stays a crash.
// RUN: %accc -D_GNU_SOURCE -I%S/../../.. %s %S/../../../driver/system/stack.c %S/../../../driver/system/cleanup.c \
// RUN:     %S/../../../driver/report.c %S/../../../support/arena.c -pthread -o %t
// RUN: sh -c '"$0" 2>&1; test $? = 1' %t | FileCheck %s
// CHECK: accc: error: this file is nested too deeply to translate
// RUN: not --crash %t fault 2>&1 | FileCheck %s --check-prefix=FAULT
// FAULT: accc: internal error: the compiler crashed on this input
#include "../../../driver/system/cleanup.h"
#include "../../../driver/system/stack.h"

#include <sys/mman.h>

static bool descend(void *outer)
{
    char frame[1 << 16];
    frame[0] = *(volatile char *)outer;
    return frame[0] || descend(frame);
}

int main(int argc, char **argv)
{
    (void)argv;
    cleanup_install();
    char *start = mmap(0, 1, argc > 1 ? PROT_NONE : PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return !stack_call_deep(descend, start);
}
