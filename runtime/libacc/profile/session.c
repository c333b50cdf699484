/* libacc's own tools start as it is loaded, so that a bad setting stops the program before it has done any work. Other
 * tools start at the first event, by when their own constructors have run. */
#include "runtime/libacc/profile/session.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/profile/describe.h"
#include "runtime/libacc/profile/peeks.h"
#include "runtime/libacc/profile/tools/ledger.h"
#include "runtime/libacc/profile/tools/tools.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Null unless the program, or a library that it has loaded or preloaded, defines it. */
#pragma weak acc_register_library

typedef void library_function(acc_prof_reg, acc_prof_reg, acc_prof_lookup_func);

static bool has_table;
static atomic_bool has_begun_to_start;
static _Thread_local bool is_starting;

/* ---- Settings ---- */

struct setting {
    char name[32];
};

/* The first spelling that is set and not blank, or else the last. */
static struct setting find_setting(const char *name)
{
    static const char *const prefixes[] = {"", "NVCOMPILER_", "NV_", "PGI_"};
    struct setting setting;
    char *word = NULL;
    for (size_t i = 0; !word && i < sizeof prefixes / sizeof *prefixes; i++) {
        snprintf(setting.name, sizeof setting.name, "%s%s", prefixes[i], name);
        word = environment_word(setting.name);
    }
    free(word);
    return setting;
}

static unsigned number_setting(const char *name)
{
    long value = 0;
    environment_number(find_setting(name).name, 0, INT_MAX, &value);
    return (unsigned)value;
}

static bool start_with_file(const char *name, void (*start)(const char *variable, const char *path))
{
    struct setting setting = find_setting(name);
    const char *path = secure_getenv(setting.name);
    if (!path || !path[strspn(path, " \t\n\v\f\r")])
        return false;
    start(setting.name, path);
    return true;
}

/* ---- The end ---- */

void session_report(bool is_after_error)
{
    static atomic_bool is_reported;
    if (!profile_switches.is_timing || profile_has_lock() || atomic_exchange(&is_reported, true))
        return;
    trace_finish();
    struct ledger ledger = ledger_close(!is_after_error);
    if (has_table)
        table_print(&ledger);
    roofline_finish(&ledger);
}

static void end_session(void)
{
    static atomic_bool has_ended;
    if (atomic_exchange(&has_ended, true))
        return;
    if (callbacks_want(acc_ev_runtime_shutdown)) {
        struct profile_event event =
            describe_event(acc_ev_runtime_shutdown, NULL, NULL, NULL, acc_construct_runtime_api);
        event.details.other_event.implicit = 1;
        callbacks_run(&event);
    }
    callbacks_close();
    session_report(error_is_ending_process());
}

/* ---- The start ---- */

/* The child reports its own work alone, in files of its own. */
static void after_fork_in_child(void)
{
    ledger_forget();
    trace_forget();
    roofline_forget();
    profile_unlock();
}

static void start_own_tools(void)
{
    /* Registered first, so it locks last, when the queues that need this lock have been drained. */
    pthread_atfork(profile_lock, profile_unlock, after_fork_in_child);
    unsigned notices = number_setting("ACC_NOTIFY");
    notify_start(notices);
    has_table = number_setting("ACC_TIME");
    profile_switches.is_tracing = start_with_file("ACC_TRACE", trace_start);
    bool has_ledger = start_with_file("ACC_ROOFLINE", roofline_start) || has_table;
    if (has_ledger) {
        ledger_start();
        peeks_allow();
    }
    profile_switches.is_timing = has_ledger || profile_switches.is_tracing;
    accc_wants_counts = notices || profile_switches.is_timing;
    if (profile_switches.is_timing)
        atexit(end_session);
}

static void run_once(pthread_once_t *once, void (*start)(void))
{
    if (is_starting)
        return;
    is_starting = true;
    pthread_once(once, start);
    is_starting = false;
}

__attribute__((constructor(101))) static void on_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    run_once(&once, start_own_tools);
}

static void load_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_fatal(NULL, ERROR_SYSTEM, "cannot load '%s', which ACC_PROFLIB names: %s", path, dlerror());
    library_function *start = (library_function *)dlsym(library, "acc_register_library");
    if (!start)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "'%s', which ACC_PROFLIB names, does not define acc_register_library",
                    path);
    start(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
}

static void start_other_tools(void)
{
    atomic_store(&has_begun_to_start, true);
    if (acc_register_library)
        acc_register_library(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
    const char *setting = secure_getenv("ACC_PROFLIB");
    char *paths = setting ? memory_copy(setting, strlen(setting) + 1) : NULL;
    for (char *rest = paths, *path; (path = strsep(&rest, ";"));)
        if (path[strspn(path, " \t")])
            load_library(path);
    free(paths);
    /* Handlers run last to first: this one after devices have drained, and before the tools' own destructors. */
    atexit(end_session);
    callbacks_settle();
}

void session_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    on_load();
    run_once(&once, start_other_tools);
}

void session_start_after_error(void)
{
    if (!atomic_load(&has_begun_to_start))
        session_start();
}
