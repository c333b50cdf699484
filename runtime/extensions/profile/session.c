/* Loads the tools and ends the session. Tools that define acc_register_library are started at the first event, so that
 * their own constructors have run by then. */
#include "runtime/extensions/profile/session.h"

#include "runtime/extensions/profile/describe.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef void library_function(acc_prof_reg, acc_prof_reg, acc_prof_lookup_func);

static atomic_bool has_begun_to_start;

/* ---- The end ---- */

void session_last_event(void)
{
    static atomic_bool has_ended;
    if (!callbacks_are_changing() && !atomic_exchange(&has_ended, true))
        callbacks_run(&(struct profile_event){.info.event_type = accc_ev_end});
}

void session_end(void)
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
    session_last_event();
}

void session_end_at_exit(void)
{
    if (!lifecycle_has_begun())
        atexit(session_end);
}

/* ---- The start ---- */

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

static void start_tools(void)
{
    atomic_store(&has_begun_to_start, true);
    acc_register_library(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
    const char *setting = secure_getenv("ACC_PROFLIB");
    char *paths = setting ? memory_copy(setting, strlen(setting) + 1) : NULL;
    for (char *rest = paths, *path; (path = strsep(&rest, ";"));)
        if (path[strspn(path, " \t")])
            load_library(path);
    free(paths);
    session_end_at_exit();
    callbacks_settle();
}

void session_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_starting;
    if (is_starting)
        return;
    is_starting = true;
    pthread_once(&once, start_tools);
    is_starting = false;
}

void session_start_after_error(void)
{
    if (!atomic_load(&has_begun_to_start))
        session_start();
}
