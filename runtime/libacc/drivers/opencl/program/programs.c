/* Keeps the list of programs, and a table from each kernel launched so far to its kernel object. A program that goes
 * out of date is retired: its kernels leave the table at once. Another thread may still be launching from it, so it is
 * freed only when its module is unloaded. */
#include "runtime/libacc/drivers/opencl/program/programs.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/program/builders.h"
#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define uthash_fatal(message) error_fatal(NULL, ERROR_OUT_OF_MEMORY, "the host is %s", message)
#include <uthash.h>

struct slot {
    const struct accc_kernel *key; /* null until the kernel is first launched */
    struct built_kernel built;
    UT_hash_handle hh; /* uthash's name */
};

struct program {
    struct program *next;
    const struct accc_module *module;
    bool is_retired;
    struct program_source source;
    void *handle;              /* null until a kernel of it is launched */
    struct build_order *order; /* null unless it is being built ahead */
    bool is_building;          /* a thread that needs it for a launch is building it */
    struct slot *slots;        /* one for each of the module's kernels */
};

struct programs {
    const struct opencl_context *context;
    struct builders *builders;      /* or null */
    atomic_uint ordered_generation; /* modules_generation() when builds were last ordered */
    /* Guards the list. It is released during a build, and is taken before `table_lock`. */
    pthread_mutex_t build_lock;
    pthread_cond_t is_built;
    struct program *list;
    pthread_mutex_t table_lock;
    struct slot *table;
};

/* ---- Dropping programs ---- */

static void cancel_order(struct programs *programs, struct program *program)
{
    if (program->order)
        builders_cancel(programs->builders, program->order);
    program->order = NULL;
}

static void retire(struct programs *programs, struct program *program)
{
    if (program->is_retired)
        return;
    program->is_retired = true;
    cancel_order(programs, program);
    pthread_mutex_lock(&programs->table_lock);
    for (unsigned i = 0; i < program->source.kernel_count; i++)
        if (program->slots[i].key && programs->table)
            HASH_DEL(programs->table, &program->slots[i]);
    pthread_mutex_unlock(&programs->table_lock);
}

static void free_program(const struct opencl_context *context, struct program *program)
{
    for (unsigned i = 0; i < program->source.kernel_count; i++) {
        struct built_kernel *built = &program->slots[i].built;
        if (!program->slots[i].key)
            continue;
        kernel_close(&built->main, context);
        kernel_close(&built->finish, context);
        pthread_mutex_destroy(&built->lock);
        free(built->addresses);
    }
    if (program->handle)
        context->backend->unload(context, program->handle);
    source_free(&program->source);
    free(program->slots);
    free(program);
}

void programs_forget(struct programs *programs, const struct accc_module *module)
{
    pthread_mutex_lock(&programs->build_lock);
    /* The module stays listed a little longer, and must not be ordered again meanwhile. Removing it then starts a new
     * generation. */
    atomic_store(&programs->ordered_generation, modules_generation());
    for (struct program **link = &programs->list; *link;) {
        struct program *program = *link;
        if (source_uses_module(&program->source, module))
            retire(programs, program);
        if (program->module == module) {
            *link = program->next;
            free_program(programs->context, program);
        } else {
            link = &program->next;
        }
    }
    pthread_mutex_unlock(&programs->build_lock);
}

void programs_destroy(struct programs *programs)
{
    HASH_CLEAR(hh, programs->table);
    while (programs->list) {
        struct program *program = programs->list;
        programs->list = program->next;
        cancel_order(programs, program);
        free_program(programs->context, program);
    }
    if (programs->builders)
        builders_destroy(programs->builders);
    pthread_cond_destroy(&programs->is_built);
    pthread_mutex_destroy(&programs->build_lock);
    pthread_mutex_destroy(&programs->table_lock);
    free(programs);
}

/* ---- Building them ---- */

static void keep_source(const struct program *program)
{
    const char *folder = environment_text("ACC_OPENCL_KEEP");
    if (!folder)
        return;
    char *path = text_format("%s/%s%s.cl", folder, basename(program->module->file),
                             program->source.is_seldom ? ".overlapping" : "");
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(program->source.text, file) >= 0;
    if ((file && fclose(file) != 0) || !is_written)
        error_warn("ACC_OPENCL_KEEP: cannot write %s: %s", path, strerror(errno));
    free(path);
}

/* Releases the lock during the build, so that other threads can find and build other files' kernels. */
static void build(struct programs *programs, struct program *program, const struct accc_kernel *wanted)
{
    const struct opencl_context *context = programs->context;
    struct build_order *order = program->order;
    program->order = NULL;
    program->is_building = true;
    pthread_mutex_unlock(&programs->build_lock);

    char *log = NULL;
    keep_source(program);
    void *handle = order ? build_binary(context, builders_collect(programs->builders, order)) : NULL;
    handle = handle ? handle : build_program(context, program->source.text, &log);
    if (handle) {
        pthread_mutex_lock(&programs->build_lock);
        program->handle = handle;
        program->is_building = false;
        pthread_cond_broadcast(&programs->is_built);
        return;
    }
    const struct accc_kernel *blamed = source_blame(program->module, log);
    error_fatal((blamed ? blamed : wanted)->site, ERROR_EXECUTION,
                "the OpenCL compiler for '%s' refuses the device code of %s\n%s\n"
                "ACC_OPENCL_KEEP=FOLDER saves the text that it was given.",
                context->device->name, program->module->file, log);
}

static struct program *find_program(const struct programs *programs, const struct accc_module *module, bool is_seldom)
{
    struct program *program = programs->list;
    while (program && (program->module != module || program->source.is_seldom != is_seldom || program->is_retired))
        program = program->next;
    return program;
}

static struct program *add_program(struct programs *programs, const struct accc_module *module, bool is_seldom)
{
    struct program *program = memory_allocate(1, sizeof *program);
    program->module = module;
    program->slots = memory_allocate(module->kernel_count, sizeof *program->slots);
    source_assemble(&program->source, module, is_seldom, programs->context->device);
    program->next = programs->list;
    programs->list = program;
    return program;
}

/* Returns the up-to-date program for the module's kernel `index`. It may not be built yet. */
static struct program *current_program(struct programs *programs, const struct accc_module *module, unsigned index)
{
    bool is_seldom = module->kernels[index]->opencl_flags & ACCC_KERNEL_SELDOM;
    struct program *program = find_program(programs, module, is_seldom);
    /* A library loaded since the text was assembled may define a missing routine, or a new target of a function
     * pointer. */
    if (program && !source_may_lack_targets(&program->source) &&
        (!program->source.refusals[index] || program->source.generation == modules_generation()))
        return program;
    if (program)
        retire(programs, program);
    return add_program(programs, module, is_seldom);
}

/* Orders builds for modules that have none yet. A library registers its files one by one, so this is left until the
 * next launch, when all their routines are known. */
static void order_new_modules(struct programs *programs)
{
    if (!programs->builders || atomic_load(&programs->ordered_generation) == modules_generation())
        return;
    pthread_mutex_lock(&programs->build_lock);
    unsigned generation = modules_generation();
    if (atomic_exchange(&programs->ordered_generation, generation) != generation) {
        const struct accc_module *module;
        for (size_t i = 0; (module = modules_at(i)); i++) {
            if (!module->kernel_count || !(module->targets & ACCC_TARGET_OPENCL) ||
                find_program(programs, module, false))
                continue;
            struct program *program = add_program(programs, module, false);
            program->order = builders_order(programs->builders, program->source.text);
        }
        builders_start(programs->builders);
    }
    pthread_mutex_unlock(&programs->build_lock);
}

struct programs *programs_create(const struct opencl_context *context)
{
    struct programs *programs = memory_allocate(1, sizeof *programs);
    programs->context = context;
    programs->builders = builders_create(context->device);
    pthread_mutex_init(&programs->build_lock, NULL);
    pthread_cond_init(&programs->is_built, NULL);
    pthread_mutex_init(&programs->table_lock, NULL);
    order_new_modules(programs);
    return programs;
}

bool programs_make_room(struct programs *programs)
{
    pthread_mutex_lock(&programs->build_lock);
    bool has_made_room = programs->builders && builders_dismiss(programs->builders);
    pthread_mutex_unlock(&programs->build_lock);
    return has_made_room;
}

static struct program *built_program(struct programs *programs, const struct accc_kernel *kernel, unsigned index)
{
    for (;;) {
        struct program *program = current_program(programs, kernel->site->module, index);
        if (program->source.refusals[index])
            error_fatal(kernel->site, ERROR_EXECUTION, "%s", program->source.refusals[index]);
        if (program->handle)
            return program;
        if (program->is_building)
            pthread_cond_wait(&programs->is_built, &programs->build_lock);
        else
            build(programs, program, kernel);
    }
}

static unsigned index_in_module(const struct accc_kernel *kernel)
{
    const struct accc_module *module = kernel->site->module;
    for (unsigned i = 0; i < module->kernel_count; i++)
        if (module->kernels[i] == kernel)
            return i;
    error_fatal(kernel->site, ERROR_OTHER, "the object file does not list this kernel");
}

static struct slot *prepare(struct programs *programs, const struct accc_kernel *kernel)
{
    unsigned index = index_in_module(kernel);
    struct program *program = built_program(programs, kernel, index);
    struct slot *slot = &program->slots[index];
    if (slot->key)
        return slot;
    struct built_kernel *built = &slot->built;
    built->program = program->handle;
    built->source = &program->source;
    built->flags = source_flags(kernel->opencl_flags, kernel->needs);
    built->addresses = memory_allocate(1, source_address_bytes(&program->source));
    pthread_mutex_init(&built->lock, NULL);
    kernel_open(&built->main, programs->context, program->handle, kernel->symbol, convention_argument_count(kernel),
                kernel->site);

    slot->key = kernel;
    pthread_mutex_lock(&programs->table_lock);
    HASH_ADD_PTR(programs->table, key, slot);
    pthread_mutex_unlock(&programs->table_lock);
    return slot;
}

struct built_kernel *programs_find(struct programs *programs, const struct accc_kernel *kernel)
{
    struct slot *slot;
    order_new_modules(programs);
    pthread_mutex_lock(&programs->table_lock);
    HASH_FIND_PTR(programs->table, &kernel, slot);
    pthread_mutex_unlock(&programs->table_lock);
    if (!slot || source_may_lack_targets(slot->built.source)) {
        pthread_mutex_lock(&programs->build_lock);
        slot = prepare(programs, kernel);
        pthread_mutex_unlock(&programs->build_lock);
    }
    return &slot->built;
}
