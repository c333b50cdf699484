// A tool that the program registers after its first directive hears of the exit handlers that came in between.
// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t && %t | FileCheck %s
// CHECK: exit data
// CHECK-NEXT: shutdown
#include <acc_prof.h>
#include <stdio.h>
#include <stdlib.h>

static int a[10];

static void clean_up(void)
{
#pragma acc exit data delete(a)
}

static void show(acc_prof_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    puts(info->event_type == acc_ev_runtime_shutdown ? "shutdown" : "exit data");
}

int main(void)
{
#pragma acc enter data create(a)
    atexit(clean_up);
    acc_prof_register(acc_ev_exit_data_start, show, acc_reg);
    acc_prof_register(acc_ev_runtime_shutdown, show, acc_reg);
    return 0;
}
