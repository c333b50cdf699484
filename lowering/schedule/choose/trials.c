/* Replaces the cost models when the steps are being tested. To "offer" a step is to try it; the step refuses if it is
 * illegal.
 *
 * `-steps=random:SEED` offers each nest a few steps at random. `-steps=NAME,NAME:INDEX,...` offers each named step at
 * the first place where it is legal, and the name `lanes` gives lanes to the outermost loops that can have them.
 * `spread` is always offered last. In both modes sizes are small, and no step requires large data at run time, so that
 * small tests exercise the new code. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/regions/parallelism.h"
#include "lowering/vector/vector.h"
#include "support/hash.h"

#include <ctype.h>

static const char random_prefix[] = "random:", lanes_word[] = "lanes";

static const struct geometry geometries[] = {
    {{1, 256}, {1, 2}, 3}, {{1, 256}, {1, 1}, 8}, {{1, 4}, {1, 3}, 0},  {{16, 16}, {1, 1}, 4},
    {{8, 32}, {2, 1}, 5},  {{64, 4}, {1, 2}, 3},  {{32, 8}, {2, 2}, 2}, {{2, 4}, {3, 2}, 0},
};

static const struct geometry relays[] = {{{3, 2}, {1, 2}}, {{7, 32}, {1, 1}}, {{1, 5}, {1, 3}}, {{8, 3}, {1, 1}}};

typedef LIST(struct step) step_list;

static bool is_random(const struct plan *plan)
{
    return plan->options->steps && !strncmp(plan->options->steps, random_prefix, strlen(random_prefix));
}

/* A pseudo-random number below `count`. It is always 0 unless the steps are random. */
static unsigned draw(struct plan *plan, size_t count)
{
    if (!is_random(plan))
        return 0;
    plan->draws++;
    uint64_t hash = hash_string(hash_bytes(HASH_START, &plan->draws, sizeof plan->draws), plan->options->steps);
    return (unsigned)(hash_bytes(hash, &hash, sizeof hash) >> 24) % count;
}

/* A step of that kind, with everything chosen but its loop and its access. */
static struct step draw_operands(struct nest *nest, enum step_kind kind)
{
    static const int sizes[] = {4, 1, 2, 3, 5, 8, 16, 19, 32};
    struct plan *plan = nest->plan;
    struct step step = {kind, .when = build_integer(plan->arena, &type_int, draw(plan, 8) < 7)};
    step.size = sizes[draw(plan, COUNT_OF(sizes))];
    step.count = 1 + (int)draw(plan, 2);
    step.uses_lanes = nest->schedule->hardware.vector_bytes && step.count > 1 && draw(plan, 3) < 2;
    step.through_body = draw(plan, 2);
    step.is_aligned = nest->row_streams && draw(plan, 2);
    step.site = nest->strips.count ? PREFETCH_IN_STRIP + draw(plan, 2) : PREFETCH_IN_ROW;
    step.geometry = &geometries[nest->loops.count > 1 ? 3 + draw(plan, COUNT_OF(geometries) - 3) : draw(plan, 3)];
    if (kind == STEP_RELAY) {
        step.geometry = &relays[draw(plan, COUNT_OF(relays))];
        step.is_aligned = draw(plan, 2);
        step.size = 8 << 10;
    }
    step.windows = draw(plan, 3) < 2 ? UINT64_MAX : draw(plan, 1 << 16);
    step.count = kind == STEP_TRANSPOSE ? nest->schedule->hardware.warp * step.count : step.count;
    return step;
}

/* Lists copies of the step, one for each loop or access at which it could be tried. */
static step_list offers(struct nest *nest, struct step step)
{
    struct arena *arena = nest->plan->arena;
    step_list list = {0};
    stmt_list inner = nest->body ? find_statements(arena, nest->body, STMT_FOR) : (stmt_list){0};
    switch (step.kind) {
    case STEP_REORDER:
    case STEP_SPLIT:
        for (size_t i = 0; i < nest->loops.count; i++) {
            step.loop = nest_loop(nest, i);
            step.other = draw(nest->plan, 4) == 3 ? step.loop : NULL;
            LIST_PUSH(arena, list, step);
        }
        break;
    case STEP_INTERCHANGE:
    case STEP_FUSE:
    case STEP_KEEP:
        FOR_EACH (loop, inner) {
            step.loop = loop;
            size_t next = loop_at + find_statements(arena, loop, STMT_FOR).count;
            step.other = next < inner.count ? inner.items[next] : NULL;
            if (step.kind == STEP_INTERCHANGE ? stmt_has_loop(arena, loop->body) : step.kind == STEP_FUSE && step.other)
                LIST_PUSH(arena, list, step);
            FOR_EACH_OF (store, step.kind == STEP_KEEP ? find_stores(arena, loop) : (expr_list){0}) {
                step.access = store;
                LIST_PUSH(arena, list, step);
            }
        }
        break;
    case STEP_FREE:
    case STEP_FETCH:
    case STEP_HOLD:
    case STEP_UNROLL:
    case STEP_RELAY:
        FOR_EACH (loop, inner) {
            step.loop = loop;
            step.other = loop_at + 1 < inner.count ? inner.items[loop_at + 1] : NULL;
            LIST_PUSH(arena, list, step);
        }
        break;
    case STEP_ROTATE:
        LIST_PUSH(arena, inner, nest_loop(nest, 0));
        step.size = 1;
        FOR_EACH (loop, inner) {
            step.loop = loop;
            FOR_EACH_OF (store, find_stores(arena, loop)) {
                step.access = store;
                LIST_PUSH(arena, list, step);
            }
        }
        break;
    case STEP_REFILL:
        FOR_EACH_OF (child, nest->body ? nest->body->children : (stmt_list){0}) {
            step.loop = child;
            if (stmt_is_loop(child))
                LIST_PUSH(arena, list, step);
        }
        break;
    case STEP_SELECT:
    case STEP_STREAM:
    case STEP_PREFETCH:
        FOR_EACH_OF (access, (step.kind == STEP_STREAM ? find_stores : find_accesses)(arena, nest->body)) {
            step.access = access;
            LIST_PUSH(arena, list, step);
        }
        break;
    default:
        LIST_PUSH(arena, list, step);
    }
    return list;
}

/* Tries a step at one place after another, until it is legal. `operand` is one of: empty; a count; "lines", for an
 * aligned split; "body", to keep an element through the whole body; or the index variable of the only loop to try. */
static void offer(struct nest *nest, enum step_kind kind, const char *operand)
{
    struct step wanted = draw_operands(nest, kind);
    wanted.count = isdigit((unsigned char)*operand) ? *operand - '0' : wanted.count;
    wanted.uses_lanes |= *operand == '2' && nest->schedule->hardware.vector_bytes;
    bool at_lines = !strcmp(operand, "lines");
    bool is_whole = !strcmp(operand, "body");
    wanted.is_aligned |= at_lines;
    wanted.through_body |= is_whole;
    step_list list = {0};
    FOR_EACH_OF (step, offers(nest, wanted))
        if (!*operand || at_lines || is_whole || !step.loop ||
            !strcmp(operand, loop_name(nest->plan->arena, step.loop)))
            LIST_PUSH(nest->plan->arena, list, step);
    size_t first = list.count ? draw(nest->plan, list.count) : 0;
    for (size_t i = 0; i < list.count && !step_apply(nest, list.items[(first + i) % list.count]); i++) {
    }
}

/* Whether gangs might share an inner loop, provided that the nest gets no strips. */
static bool may_spread(const struct nest *nest)
{
    return nest->body && find_outer_loops(nest->plan->arena, nest->body, loop_is_parallel).count;
}

/* Offers steps mostly in an order in which they can succeed, since few steps are legal once the body has been
 * jammed. */
static void offer_at_random(struct nest *nest)
{
    static const enum step_kind likely[] = {
        STEP_INTERCHANGE, STEP_INTERCHANGE, STEP_FUSE,     STEP_COLLAPSE, STEP_FUSE,      STEP_COLLAPSE,
        STEP_REORDER,     STEP_KEEP,        STEP_KEEP,     STEP_STREAM,   STEP_TRANSPOSE, STEP_STAGE,
        STEP_SPLIT,       STEP_SPLIT,       STEP_PREFETCH, STEP_JAM,      STEP_REORDER,   STEP_SPLIT};
    bool has_work_items = nest->schedule->hardware.has_work_items;
    for (enum step_kind kind = STEP_FREE; has_work_items && kind <= STEP_SELECT; kind++)
        if (!draw(nest->plan, 3))
            offer(nest, kind, "");
    for (size_t i = 0; i < COUNT_OF(likely) && nest->schedule->layout != LAYOUT_RELAY; i++) {
        if (likely[i] == STEP_STREAM && has_work_items && draw(nest->plan, 5) < 2)
            offer(nest, draw(nest->plan, 3) ? STEP_RELAY : STEP_REFILL, "");
        if (likely[i] == STEP_STREAM && may_spread(nest) && draw(nest->plan, 3))
            return;
        if (likely[i] == STEP_STAGE && has_work_items && !draw(nest->plan, 4))
            offer(nest, STEP_ROTATE, "");
        unsigned luck = draw(nest->plan, 12);
        if (luck < 9)
            offer(nest, luck ? likely[i] : (enum step_kind)draw(nest->plan, STEP_DEFER), "");
    }
}

void try_steps(struct nest *nest)
{
    struct plan *plan = nest->plan;
    if (is_random(plan))
        offer_at_random(nest);
    for (const char *name = plan->options->steps; *name && !is_random(plan); name += *name == ',') {
        size_t length = strcspn(name, ","), word = strcspn(name, ",:"), skipped = word + (word < length);
        enum step_kind kind = 0;
        while (kind < STEP_DEFER && strcmp(arena_substring(plan->arena, name, word), step_name(kind)) != 0)
            kind++;
        if (kind < STEP_DEFER)
            offer(nest, kind, arena_substring(plan->arena, name + skipped, length - skipped));
        else if (strcmp(arena_substring(plan->arena, name, length), lanes_word) != 0 &&
                 strcmp(arena_substring(plan->arena, name, length), step_name(STEP_SPREAD)) != 0)
            diagnose_error(plan->diagnostics, nest->kernel->offset,
                           "-steps: '%.*s' is no step that can be offered; see docs/testing.md", (int)word, name);
        name += length;
    }
}

bool try_lanes(struct plan *plan, bool usual)
{
    if (plan->options->steps && strstr(plan->options->steps, lanes_word))
        return true;
    return draw(plan, 3) == 2 ? !usual : usual;
}

bool try_pieces(struct plan *plan)
{
    return is_random(plan) ? draw(plan, 4) < 3 : strstr(plan->options->steps, step_name(STEP_SPREAD)) != NULL;
}

int try_width(struct plan *plan, int usual)
{
    return is_random(plan) ? (int)draw(plan, STRIP_WIDTHS) : usual;
}

enum row_rest try_rest(struct plan *plan, enum row_rest usual)
{
    return is_random(plan) ? REST_SCALAR + draw(plan, 3) : usual;
}
