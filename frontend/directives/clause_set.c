/* Checks a directive's clauses as a set: which ones conflict, repeat or are required. It also works out which kinds of
 * device each clause applies to, from the `device_type` clauses (OpenACC 2.4). */
#include "frontend/directives/written.h"
#include "support/spelling.h"

enum { CPU = 1 << DEVICE_CPU, OPENCL = 1 << DEVICE_OPENCL };

static const struct {
    const char *name;
    unsigned devices;
} device_types[] = {{"host", CPU},      {"multicore", CPU}, {"nvidia", OPENCL},   {"radeon", OPENCL},
                    {"opencl", OPENCL}, {"gpu", OPENCL},    {"not_host", OPENCL}, {"default", ALL_DEVICES}};

/* The device kinds that a name selects. An unknown name may be meant for another compiler, so it only gets a warning
 * and the clauses after it are ignored. On init, shutdown and set it is an error. */
static unsigned devices_named(struct directive_reader *reader, struct written_directive *written,
                              const struct written_clause *clause, const char *name)
{
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(device_types); i++) {
        if (!strcmp(device_types[i].name, name))
            return device_types[i].devices;
        LIST_PUSH(reader->arena, names, device_types[i].name);
    }
    const char *nearest = spelling_nearest(name, names);
    const char *remedy = nearest ? arena_format(reader->arena, "did you mean '%s'?", nearest)
                                 : "the types are host, multicore, nvidia, radeon, opencl and gpu";
    if (directive_is_in(written->directive, ON_DEVICE_CONTROL))
        reject(reader, written, clause->token, "unknown device type '%s'; %s", name, remedy);
    else
        diagnose_warning(reader->diagnostics, clause->clause->offset,
                         "the clauses for unknown device type '%s' are ignored; %s", name, remedy);
    return 0;
}

static bool is_level(enum clause_kind kind)
{
    return kind == CLAUSE_GANG || kind == CLAUSE_WORKER || kind == CLAUSE_VECTOR;
}

static bool is_loop_claim(enum clause_kind kind)
{
    return kind == CLAUSE_SEQ || kind == CLAUSE_AUTO || kind == CLAUSE_INDEPENDENT;
}

static bool is_atomic_form(enum clause_kind kind)
{
    return kind == CLAUSE_READ || kind == CLAUSE_WRITE || kind == CLAUSE_UPDATE || kind == CLAUSE_CAPTURE;
}

static bool exclude_each_other(const struct directive *directive, enum clause_kind a, enum clause_kind b)
{
    if (a == b)
        return false;
    if (is_level(a) && is_level(b))
        return directive->kind == DIRECTIVE_ROUTINE;
    return (is_level(a) && b == CLAUSE_SEQ) || (a == CLAUSE_SEQ && is_level(b)) ||
           (is_loop_claim(a) && is_loop_claim(b)) || (is_atomic_form(a) && is_atomic_form(b));
}

/* Several names select the same kind of device, as `nvidia` and `radeon` do. Only the first such name on the directive
 * counts, so that clauses tuned for two vendors do not conflict. */
static void select_devices(struct directive_reader *reader, struct written_directive *written)
{
    const char *speaker[DEVICE_KIND_COUNT] = {0};
    unsigned named = 0;
    FOR_EACH (clause, written->clauses) {
        if (clause->clause->kind != CLAUSE_DEVICE_TYPE)
            continue;
        clause->clause->devices = 0;
        FOR_EACH (name, clause->clause->names) {
            unsigned devices = strcmp(name, "*") ? devices_named(reader, written, clause, name) : 0;
            for (int device = 0; device < DEVICE_KIND_COUNT; device++) {
                if (devices & 1U << device && (!speaker[device] || !strcmp(speaker[device], name))) {
                    speaker[device] = name;
                    clause->clause->devices |= 1U << device;
                }
            }
        }
        named |= clause->clause->devices;
    }
    FOR_EACH (clause, written->clauses)
        FOR_EACH (name, clause->clause->names)
            if (!strcmp(name, "*"))
                clause->clause->devices |= ALL_DEVICES & ~named;
}

static void check_controlled_types(struct directive_reader *reader, struct written_directive *written)
{
    FOR_EACH (clause, written->clauses) {
        FOR_EACH (name, clause->clause->names)
            devices_named(reader, written, clause, name);
        if (written->directive->kind == DIRECTIVE_SET && clause->clause->names.count > 1)
            reject(reader, written, clause->token, "'set' takes one device type");
    }
}

void resolve_device_types(struct directive_reader *reader, struct written_directive *written)
{
    if (directive_is_in(written->directive, ON_DEVICE_CONTROL)) {
        check_controlled_types(reader, written);
        return;
    }
    select_devices(reader, written);
    const struct clause *selector = NULL;
    size_t default_count = 0;
    FOR_EACH (clause, written->clauses) {
        struct clause *specific = clause->clause;
        selector = specific->kind == CLAUSE_DEVICE_TYPE ? specific : selector;
        default_count += !selector;
        if (!selector || specific == selector)
            continue;
        if (!clause->syntax->follows_device_type)
            reject(reader, written, clause->token,
                   "'%s' cannot depend on the device type; move it before 'device_type'", clause->syntax->name);
        specific->devices = selector->devices;
        for (size_t i = 0; i < default_count; i++) {
            struct clause *general = written->clauses.items[i]->clause;
            if (general->kind == specific->kind ||
                exclude_each_other(written->directive, general->kind, specific->kind))
                general->devices &= ~specific->devices;
        }
    }
    FOR_EACH (clause, written->clauses)
        if (clause->clause->kind == CLAUSE_DEVICE_TYPE)
            clause->clause->devices = 0;
}

static bool may_repeat(const struct written_clause *clause)
{
    enum argument_form form = clause->syntax->form;
    return form == ARGUMENT_ITEMS || form == ARGUMENT_REDUCTION || form == ARGUMENT_WAIT;
}

static void check_pair(struct directive_reader *reader, struct written_directive *written,
                       const struct written_clause *first, struct written_clause *second)
{
    if (!(first->clause->devices & second->clause->devices))
        return;
    const char *name = second->syntax->name;
    if (exclude_each_other(written->directive, first->clause->kind, second->clause->kind))
        reject(reader, written, second->token, "'%s' cannot be used with '%s'; keep one of them", name,
               first->syntax->name);
    else if (first->syntax->kind == second->syntax->kind && reader->tokens->at[second->token + 1].symbol == '(')
        reject(reader, written, second->token, "'%s' may appear only once on a directive", name);
    else if (first->syntax->kind == second->syntax->kind)
        note_dialect(reader, written, second->token, arena_format(reader->arena, "a second '%s'", name), NULL,
                     "remove it");
    else
        return;
    second->clause->devices = 0;
}

static void add_implied(struct directive_reader *reader, struct written_directive *written, enum clause_kind kind,
                        unsigned devices)
{
    const struct clause_syntax *row = clause_table;
    while (row->kind != kind)
        row++;
    struct clause *clause = ARENA_NEW(reader->arena, struct clause, .kind = kind, .devices = devices,
                                      .offset = token_offset(reader->tokens, written->token + 1));
    LIST_PUSH(
        reader->arena, written->clauses,
        ARENA_NEW(reader->arena, struct written_clause, .syntax = row, .clause = clause, .token = written->token + 1));
}

static void check_required(struct directive_reader *reader, struct written_directive *written)
{
    const struct directive *directive = written->directive;
    unsigned essential = 0, with_level = 0;
    bool has_atomic_form = false;
    FOR_EACH (clause, written->clauses) {
        enum clause_kind kind = clause->clause->kind;
        essential |= clause->syntax->essential_on;
        with_level |= is_level(kind) || kind == CLAUSE_SEQ ? clause->clause->devices : 0;
        has_atomic_form |= is_atomic_form(kind);
    }
    if (written->syntax->needs && !directive_is_in(directive, essential)) {
        if (directive->kind == DIRECTIVE_DATA)
            note_dialect(reader, written, written->token + 1, "'data' with no data clause", NULL,
                         "add one, or remove the directive");
        else
            reject(reader, written, written->token + 1, "'%s' needs %s", directive_name(directive),
                   written->syntax->needs);
    }
    if (directive->kind == DIRECTIVE_ATOMIC && !has_atomic_form)
        add_implied(reader, written, CLAUSE_UPDATE, ALL_DEVICES);
    if (directive->kind == DIRECTIVE_ROUTINE && !with_level)
        note_dialect(reader, written, written->token + 1, "'routine' with no level of parallelism", NULL,
                     "add 'seq', 'vector', 'worker' or 'gang'");
    if (directive->kind == DIRECTIVE_ROUTINE && with_level != ALL_DEVICES)
        add_implied(reader, written, CLAUSE_SEQ, ALL_DEVICES & ~with_level);
}

void check_clause_set(struct directive_reader *reader, struct written_directive *written)
{
    /* The clauses that may appear only once. Duplicates are not added, so the list stays short. */
    LIST(const struct written_clause *) single = {0};
    FOR_EACH (clause, written->clauses) {
        if (may_repeat(clause))
            continue;
        FOR_EACH (earlier, single)
            check_pair(reader, written, earlier, clause);
        if (clause->clause->devices)
            LIST_PUSH(reader->arena, single, clause);
    }
    check_required(reader, written);
}
