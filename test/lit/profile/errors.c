// Error callbacks run in order before the message. One may shut down, exit, or fail itself, with locks held.
// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t
// RUN: not %t return 2>&1 | FileCheck %s --check-prefixes=FIRST,RETURN
// RUN: %t exit 2>&1 | FileCheck %s --check-prefixes=FIRST,EXIT
// RUN: not %t fail 2>&1 | FileCheck %s --check-prefixes=FIRST,FAIL
// RUN: not env ACC_DEVICE_TYPE=abacus %t return 2>&1 | FileCheck %s --check-prefix=EARLY
#include <acc_prof.h>
#include <stdio.h>
#include <stdlib.h>

static char action;

static void first(acc_callback_info *info, acc_event_info *event, acc_api_info *api)
{
    (void)api;
    printf("code %d at %d, implicit %d: %s\n", event->error_event.error_code, info->line_no,
           event->error_event.implicit, event->error_event.error_message);
    acc_get_property_string(0, acc_device_default, acc_property_name);
    acc_shutdown(acc_device_default);
    if (action == 'e')
        exit(0);
    if (action == 'f')
        acc_copyin(NULL, 1);
}

static void second(acc_callback_info *info, acc_event_info *event, acc_api_info *api)
{
    (void)info, (void)event, (void)api;
    puts("second");
}

void acc_register_library(acc_prof_reg add, acc_prof_reg drop, acc_prof_lookup_func lookup)
{
    (void)drop, (void)lookup;
    add(acc_ev_error, first, acc_reg);
    add(acc_ev_error, second, acc_reg);
}

int main(int argc, char **argv)
{
    action = *argv[argc - 1];
#pragma acc update self(action)
    // FIRST: code 10 at [[@LINE-1]], implicit 1: {{.*}}'action' at {{.*}} is not present
    // RETURN: second
    // RETURN-NEXT: error: 'action' at {{.*}} [acc_error_not_present]
    // EXIT-NOT: {{second|error:}}
    // FAIL: error: 'action'
    // FAIL: acc_copyin: error: the address is a null pointer
    // EARLY: code 7 at 0
    // EARLY-NEXT: second
    // EARLY-NEXT: error: ACC_DEVICE_TYPE is 'abacus'
    return 1;
}
