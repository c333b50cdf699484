/* Reads the tools' variables, starts those that are wanted, and has them report at the end. */
#include "runtime/extensions/tools/ledger.h"
#include "runtime/extensions/tools/tools.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\n\v\f\r";
static bool has_table;

struct setting {
    char name[32];
    const char *value; /* null if every spelling of the variable is unset or blank */
};

static struct setting find_setting(const char *name, char *(*get)(const char *))
{
    static const char *const prefixes[] = {"", "NVCOMPILER_", "NV_", "PGI_"};
    struct setting setting = {0};
    for (size_t i = 0; !setting.value && i < sizeof prefixes / sizeof *prefixes; i++) {
        (void)snprintf(setting.name, sizeof setting.name, "%s%s", prefixes[i], name);
        const char *value = get(setting.name);
        setting.value = value && value[strspn(value, blanks)] ? value : NULL;
    }
    return setting;
}

static unsigned number_setting(const char *name)
{
    struct setting setting = find_setting(name, getenv);
    if (!setting.value)
        return 0;
    char *end;
    long number = strtol(setting.value, &end, 10);
    if (end[strspn(end, blanks)] || number < 0 || number > INT_MAX)
        tools_fail(acc_error_invalid_argument, "%s is '%s', but must be a whole number from 0 to %d", setting.name,
                   setting.value, INT_MAX);
    return (unsigned)number;
}

static bool start_with_file(const char *name, void (*start)(const char *variable, const char *path))
{
    struct setting setting = find_setting(name, secure_getenv);
    if (setting.value)
        start(setting.name, setting.value);
    return setting.value;
}

/* Writes the reports. If the process is ending because of an error, ceilings that are still unknown are not
 * measured. */
static void on_end(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    if (tools_have_lock())
        return;
    trace_finish();
    struct ledger ledger = ledger_close(!tools_extension->describe(info)->is_after_error);
    if (has_table)
        table_print(&ledger);
    roofline_finish(&ledger);
}

/* The child reports its own work alone, in files of its own. */
static void after_fork_in_child(void)
{
    ledger_forget();
    trace_forget();
    roofline_forget();
    tools_unlock();
}

/* What an outside tool would do in acc_register_library. */
void accc_start_tools(void)
{
    static atomic_bool has_started;
    if (atomic_exchange(&has_started, true))
        return;
    tools_extension = ((accc_prof_function)acc_prof_lookup("accc_prof"))();
    /* Prepare handlers run in reverse order. This one is registered before any device starts, so it locks last, after
     * libacc has drained the queues whose threads need this lock. */
    pthread_atfork(tools_lock, tools_unlock, after_fork_in_child);
    unsigned notices = number_setting("ACC_NOTIFY");
    notify_start(notices);
    has_table = number_setting("ACC_TIME");
    bool has_trace = start_with_file("ACC_TRACE", trace_start);
    bool has_ledger = start_with_file("ACC_ROOFLINE", roofline_start) || has_table;
    if (has_ledger)
        ledger_start();
    if (notices || has_trace || has_ledger)
        tools_extension->count(has_ledger);
    if (has_trace || has_ledger)
        acc_callback_register(accc_ev_end, on_end, acc_reg);
}
