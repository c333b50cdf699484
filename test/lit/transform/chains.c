// The host waits once for constructs with nothing between them that could notice, also across calls. Each case prints
// its name, and the launches and waits that follow are checked.
// RUN: %{compare}
// RUN: env ACC_NOTIFY=9 %t.opencl 2>&1 > /dev/null | cut -d' ' -f1 | tr '\n' ' ' | tr '@' '\n' > %t.events
// RUN: FileCheck %s --match-full-lines < %t.events
// RUN: %if clang %{ env ACCC_CC=clang %accc -ta=opencl %{warnings} -Wcomma %s -o %t.clang -lm %}
// RUN: %if clang %{ env ACC_NOTIFY=9 %t.clang 2>&1 > /dev/null | cut -d' ' -f1 | tr '\n' ' ' | tr '@' '\n' | diff - %t.events %}
// RUN: %accc -ta=opencl -Minfo -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=INFO
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };
static int a[N];
static volatile int flag;

static void add(int amount)
{
    assert(amount >= 0);
#pragma acc data present(a)
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += amount + i % 3;
    }
}

static int add_and_return(int amount)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < N; i++)
        a[i] ^= amount;
    return amount + 1;
}

static int say(const char *word)
{
    fprintf(stderr, "%s\n", word);
    return 1;
}

static int twice(int value)
{
    return 2 * value;
}

// INFO-LABEL: in_a_loop:
// INFO: [[@LINE+5]], Waits for the device are merged in this loop
// INFO-NEXT: The host still waits before it calls 'say'
// CHECK: in_a_loop launch launch launch launch wait branch launch launch wait
static void in_a_loop(void)
{
    for (int step = 0; step < 3; step++) {
        int next = add_and_return(twice(step)), root = (int)sqrt(next);
        add(root);
        if (step == 1)
            say("branch");
    }
}

// Which operand runs first is not known, so the construct waits as if there were no chain.
// CHECK-NEXT: in_one_expression launch wait launch wait argument launch wait right
static void in_one_expression(void)
{
    add(1);
    say(add_and_return(2) ? "argument" : "");
    (void)(add_and_return(3) && say("right"));
}

// CHECK-NEXT: in_declarations launch wait first launch wait second launch wait element
static void in_declarations(void)
{
    add(1);
    int first = say("first"), then = add_and_return(first), second = say("second");
    int list[] = {add_and_return(then + second), say("element")};
    printf("%d\n", list[0] + list[1]);
}

// CHECK-NEXT: with_volatile launch wait launch wait
static void with_volatile(void)
{
    add(1);
    flag = 1;
    add(2);
}

// CHECK-NEXT: with_pointer launch wait launch wait launch wait
static void (*pointer)(int) = add;
static void with_pointer(void)
{
    add(1);
    pointer(2);
    add(3);
}

// The second wait is the program's own.
// CHECK-NEXT: with_queue launch wait launch wait launch wait
static void with_queue(void)
{
    add(1);
#pragma acc parallel loop present(a) async(1)
    for (int i = 0; i < N; i++)
        a[i] *= 3;
#pragma acc wait(1)
    add(2);
}

static void farewell(const int *unused)
{
    (void)unused;
    say("farewell");
}

// The call that the attribute makes is not in the text, so only the loop is a chain.
// CHECK-NEXT: with_cleanup launch wait launch launch wait farewell
static void cleaned(void)
{
    int token __attribute__((cleanup(farewell))) = 0;
    for (int step = 0; step < 2; step++)
        add(step + token);
}

static void with_jumps(void);

static void with_attribute(void)
{
    add(1);
    cleaned();
}

// CHECK-NEXT: with_jumps launch launch launch wait case launch launch wait
static void with_jumps(void)
{
    int step = 0;
again:
    add(step);
    switch (step++) {
    case 2:
        say("case");
        goto again;
    case 4:
        return;
    default:
        goto again;
    }
}

// CHECK-NEXT: recursive launch launch launch wait
static void descend(int depth)
{
    add(depth);
    if (depth)
        descend(depth - 1);
}

static void recursive(void)
{
    descend(2);
}

// A construct that runs on the host may print.
// CHECK-NEXT: on_the_host launch wait launch
static void on_the_host(void)
{
    int own[4];
    add(1);
#pragma acc parallel loop copyout(own) if (N < 0)
    for (int i = 0; i < 4; i++)
        own[i] = i;
    printf("%d\n", own[3]);
}

// Some drivers queue without limit, so a long chain does wait.
// CHECK-NEXT: for_long {{(launch )+}}wait {{(launch )+}}wait
static void for_long(void)
{
    for (int step = 0; step < 1500; step++)
        add(step % 2);
}

#define RUN(name, function) ((void)say("@" name), function())

int main(void)
{
#pragma acc data copy(a)
    {
        RUN("in_a_loop", in_a_loop);
        RUN("in_one_expression", in_one_expression);
        RUN("in_declarations", in_declarations);
        RUN("with_volatile", with_volatile);
        RUN("with_pointer", with_pointer);
        RUN("with_queue", with_queue);
        RUN("with_cleanup", with_attribute);
        RUN("with_jumps", with_jumps);
        RUN("recursive", recursive);
        RUN("on_the_host", on_the_host);
        RUN("for_long", for_long);
        say("@end");
    }
    printf("%d %d\n", a[7], a[N - 1]);
    return 0;
}
