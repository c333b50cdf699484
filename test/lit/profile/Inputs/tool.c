/* A profiling library that counts launches. */
#include <acc_prof.h>
#include <stdio.h>

#ifndef NAME
#define NAME "one"
#endif

static int launches = -100;

__attribute__((constructor)) static void construct(void)
{
    launches = 0;
}

static void count(acc_callback_info *info, acc_event_info *event, acc_api_info *api)
{
    (void)event, (void)api;
    if (info->event_type == acc_ev_runtime_shutdown)
        printf("%s saw %d\n", NAME, launches);
    launches++;
}

void acc_register_library(acc_prof_reg add, acc_prof_reg drop, acc_prof_lookup_func lookup)
{
    (void)drop, (void)lookup;
    if (launches == 0) {
        add(acc_ev_enqueue_launch_start, count, acc_reg);
        add(acc_ev_runtime_shutdown, count, acc_reg);
    }
}
