/* Collects what a module's kernels need from all modules, and prints it. A #line directive names each piece, so that a
 * compiler's log points to the user's construct or routine. */
#include "runtime/libacc/drivers/opencl/program/source.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/work/blocks.h"
#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdlib.h>
#include <string.h>

extern const char opencl_library_text[];

/* ---- What goes in ---- */

/* Each argument is taken to be aligned to 8 bytes. */
static size_t count_argument_bytes(const struct accc_kernel *kernel, size_t address_bytes)
{
    size_t bytes = sizeof(uint64_t) + sizeof(struct launch_header) + address_bytes;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        bytes += parameter->kind == ACCC_PARAMETER_VALUE ? memory_round_up(parameter->bytes, 8) : 2 * sizeof(uint64_t);
    }
    return bytes;
}

static char *refuse_incomplete(const struct accc_kernel *kernel)
{
    if (!kernel->source)
        return text_format("this construct was not compiled for OpenCL; compile its file with -ta=opencl");
    struct needs needs = {0};
    modules_add_needs(&needs, kernel->needs);
    char *refusal = NULL;
    if (needs.missing)
        refusal = text_format("this construct calls '%s', which has no OpenCL code; give its definition "
                              "'#pragma acc routine' and compile that file with -ta=opencl",
                              needs.missing);
    modules_free_needs(&needs);
    return refusal;
}

/* Refuses a kernel whose arguments exceed the device's limit. Left in, it would fail the build of the whole module. */
static char *refuse_oversized(const struct accc_kernel *kernel, size_t address_bytes,
                              const struct opencl_device *device)
{
    size_t bytes = count_argument_bytes(kernel, address_bytes);
    if (bytes <= device->argument_bytes)
        return NULL;
    return text_format("the variables of this construct take %zu bytes of kernel arguments, and '%s' allows "
                       "%zu; put some of them in an array or struct, and name that in a data clause",
                       bytes, device->name, device->argument_bytes);
}

static int compare_symbols(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The symbols are copied, since their modules may be unloaded first. */
static void list_globals(struct program_source *source, const struct needs *needs)
{
    source->global_count = needs->global_count;
    source->globals = memory_allocate(needs->global_count + 1, sizeof *source->globals);
    for (size_t i = 0; i < needs->global_count; i++)
        source->globals[i] = text_format("%s", needs->globals[i].symbol);
    qsort(source->globals, source->global_count, sizeof *source->globals, compare_symbols);
}

static unsigned routine_flags(const struct needs *needs)
{
    unsigned flags = 0;
    for (size_t i = 0; i < needs->routine_count; i++)
        flags |= needs->routines[i].routine->flags;
    return flags;
}

static void add_module(struct program_source *source, const struct accc_module *module)
{
    if (source_uses_module(source, module))
        return;
    source->modules =
        memory_grow(source->modules, source->module_count, &source->module_capacity, sizeof *source->modules);
    source->modules[source->module_count++] = module;
}

/* ---- Printing ---- */

static char *kernel_label(const struct accc_kernel *kernel)
{
    return text_format("%s:%d (kernel)", kernel->site->file, kernel->site->line);
}

/* Frees `label`. */
static void print_piece(struct text *text, char *label, const char *piece)
{
    /* These would need escapes in a string literal; '?' could start a trigraph. */
    for (char *c = label; *c; c++)
        if (strchr("\"\\?\n\r", *c))
            *c = '_';
    text_add(text, "#line 1 \"%s\"\n%s\n", label, piece);
    free(label);
}

/* Defines ACC_STOPS for the next piece. Only code that may stop the program tests for a stop after each call. */
static void print_stopping(struct text *text, const struct program_source *source, unsigned flags,
                           const char *const *needs)
{
    if (source->uses_queue)
        text_add(text, "#undef ACC_STOPS\n#define ACC_STOPS %d\n",
                 (source_flags(flags, needs) & ACCC_KERNEL_USES_QUEUE) != 0);
}

static void print_preamble(struct text *text, const struct program_source *source, const struct opencl_device *device)
{
    unsigned types = 1U << acc_device_not_host | 1U << acc_device_opencl;
    if (device->vendor_type != acc_device_none)
        types |= 1U << device->vendor_type;
    if (device->has_generic_pointers)
        text_add(text, "#define ACC_GENERIC 1\n");
    if (device->has_ptx)
        text_add(text, "#define ACC_NVIDIA %u\n", device->generation);
    if (device->is_simulator)
        text_add(text, "#define ACC_OCLGRIND 1\n");
    text_add(text, "%s#define ACC_STOPS 0\n", source->uses_queue ? "#define ACC_QUEUE 1\n" : "");
    text_add(text, "#define ACC_STAGES %d\n", device->limits.is_gpu || device->limits.gang_lanes >= 256);
    text_add(text, "#define ACC_LONE_GANGS %d\n", device->limits.gang_lanes == 1);
    text_add(text, "#define ACC_GRID_BLOCKS %d\n", blocks_suit(&device->limits));
    text_add(text, "#define ACC_DEVICE_TYPES 0x%x\n", types);

    text_add(text, "typedef struct {\n");
    for (size_t i = 0; i < source->global_count; i++)
        text_add(text, "    ulong %s;\n", source->globals[i]);
    if (source->uses_queue)
        text_add(text, "    ulong acc_queue, acc_queue_bytes;\n");
    else if (source->global_count == 0)
        text_add(text, "    ulong acc_unused;\n");
    text_add(text, "} acc_globals;\n");
}

/* Defines a macro for each type of function pointer that is called. It is a chain of `if`s, one for each possible
 * target. It ends in `else`, and the calling code supplies the statement for no match. */
static void print_pointer_calls(struct text *text, const struct needs *needs)
{
    const struct pointer_target *end = needs->targets + needs->target_count;
    for (const struct pointer_target *type = needs->targets; type != end; type++) {
        if (type->routine)
            continue;
        text_add(text, "#define %s(target, store, arguments)", type->call_symbol);
        for (const struct pointer_target *target = type; target != end; target++)
            if (target->routine && strcmp(target->call_symbol, type->call_symbol) == 0)
                text_add(text, " \\\n    if (target == acc->addresses.%s) store %s arguments; else",
                         target->routine->address_symbol, target->routine->symbol);
        text_add(text, "\n");
    }
}

static char *print_program(const struct program_source *source, const struct accc_module *module,
                           const struct needs *needs, const struct opencl_device *device)
{
    struct text text;
    text_open(&text);
    print_preamble(&text, source, device);
    if (source->calls_through_pointers)
        print_pointer_calls(&text, needs);
    print_piece(&text, text_format("(device library)"), opencl_library_text);
    for (size_t i = 0; i < source->module_count; i++) {
        const struct accc_module *giver = source->modules[i];
        if (giver->declarations)
            print_piece(&text, text_format("%s (declarations)", giver->file), giver->declarations);
    }
    for (size_t i = 0; i < needs->routine_count; i++) {
        const struct needed_routine *needed = &needs->routines[i];
        print_stopping(&text, source, needed->routine->flags, needed->routine->needs);
        print_piece(&text, text_format("%s (routine %s)", needed->module->file, needed->routine->name),
                    needed->routine->source);
    }
    for (unsigned i = 0; i < module->kernel_count; i++) {
        const struct accc_kernel *kernel = module->kernels[i];
        if (source->refusals[i] || source->is_seldom != ((kernel->opencl_flags & ACCC_KERNEL_SELDOM) != 0))
            continue;
        print_stopping(&text, source, kernel->opencl_flags, kernel->needs);
        if (source_widens_ids(kernel, device))
            text_add(&text, "#undef get_global_id\n#define get_global_id ACC_WIDE_ID\n");
        print_piece(&text, kernel_label(kernel), kernel->source);
        if (source_widens_ids(kernel, device))
            text_add(&text, "#undef get_global_id\n#define get_global_id ACC_NARROW_ID\n");
    }
    return text_close(&text);
}

void source_assemble(struct program_source *source, const struct accc_module *module, bool is_seldom,
                     const struct opencl_device *device)
{
    struct needs needs = {0};
    *source = (struct program_source){
        .is_seldom = is_seldom, .generation = modules_generation(), .kernel_count = module->kernel_count};
    source->refusals = memory_allocate(module->kernel_count + 1, sizeof *source->refusals);
    for (unsigned i = 0; i < module->kernel_count; i++) {
        source->refusals[i] = refuse_incomplete(module->kernels[i]);
        if (!source->refusals[i])
            modules_add_needs(&needs, module->kernels[i]->needs);
        source->uses_queue |= (module->kernels[i]->opencl_flags & SENDS_PACKETS) != 0;
    }
    source->uses_queue |= (routine_flags(&needs) & SENDS_PACKETS) != 0;
    source->calls_through_pointers = needs.target_count > 0;
    list_globals(source, &needs);
    for (unsigned i = 0; i < module->kernel_count; i++)
        if (!source->refusals[i])
            source->refusals[i] = refuse_oversized(module->kernels[i], source_address_bytes(source), device);

    for (size_t i = 0; i < needs.routine_count; i++)
        if (needs.routines[i].module != module)
            add_module(source, needs.routines[i].module);
    add_module(source, module);
    source->text = print_program(source, module, &needs, device);
    modules_free_needs(&needs);
}

void source_free(struct program_source *source)
{
    for (unsigned i = 0; i < source->kernel_count; i++)
        free(source->refusals[i]);
    for (size_t i = 0; i < source->global_count; i++)
        free(source->globals[i]);
    free(source->refusals);
    free(source->globals);
    free(source->modules);
    free(source->text);
}

/* ---- Questions ---- */

bool source_may_lack_targets(const struct program_source *source)
{
    return source->calls_through_pointers && source->generation != modules_generation();
}

bool source_uses_module(const struct program_source *source, const struct accc_module *module)
{
    for (size_t i = 0; i < source->module_count; i++)
        if (source->modules[i] == module)
            return true;
    return false;
}

unsigned source_flags(unsigned own, const char *const *symbols)
{
    struct needs needs = {0};
    modules_add_needs(&needs, symbols);
    own |= routine_flags(&needs);
    modules_free_needs(&needs);
    return own;
}

bool source_widens_ids(const struct accc_kernel *kernel, const struct opencl_device *device)
{
    return device->has_narrow_ids && (kernel->opencl_flags & ACCC_KERNEL_ONE_STEP);
}

size_t source_address_bytes(const struct program_source *source)
{
    size_t bytes = source->global_count * sizeof(uint64_t) + (source->uses_queue ? sizeof(struct queue_fields) : 0);
    return bytes ? bytes : sizeof(uint64_t);
}

size_t source_find_global(const struct program_source *source, const char *symbol)
{
    char **found = bsearch(&symbol, source->globals, source->global_count, sizeof *source->globals, compare_symbols);
    return found ? (size_t)(found - source->globals) : source->global_count;
}

const struct accc_kernel *source_blame(const struct accc_module *module, const char *log)
{
    const struct accc_kernel *blamed = NULL;
    const char *earliest = NULL;
    for (unsigned i = 0; i < module->kernel_count; i++) {
        char *label = kernel_label(module->kernels[i]);
        const char *mention = strstr(log, label);
        free(label);
        if (mention && (!earliest || mention < earliest)) {
            earliest = mention;
            blamed = module->kernels[i];
        }
    }
    return blamed;
}
