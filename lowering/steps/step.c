/* The table of steps, and the line by which -dump=schedule shows each. */
#include "lowering/steps/step.h"

#include "lowering/form/verify.h"
#include "lowering/print/printer.h"

static const struct {
    const char *name;
    const char *(*apply)(struct nest *nest, const struct step *step);
    bool keeps_body; /* the step leaves the body as it is, so the oracle's answers still hold */
} steps[STEP_KIND_COUNT] = {
    [STEP_COLLAPSE] = {"collapse", step_collapse},
    [STEP_REORDER] = {"reorder", step_reorder},
    [STEP_INTERCHANGE] = {"interchange", step_interchange},
    [STEP_FUSE] = {"fuse", step_fuse},
    [STEP_RESCHEDULE] = {"reschedule", step_reschedule},
    [STEP_SPLIT] = {"split", step_split},
    [STEP_JAM] = {"jam", step_jam},
    [STEP_KEEP] = {"keep", step_keep},
    [STEP_STREAM] = {"stream", step_stream},
    [STEP_PREFETCH] = {"prefetch", step_prefetch, true},
    [STEP_STAGE] = {"stage", step_stage},
    [STEP_TRANSPOSE] = {"transpose", step_transpose},
    [STEP_FREE] = {"free", step_free, true},
    [STEP_FETCH] = {"fetch", step_fetch},
    [STEP_HOLD] = {"hold", step_hold},
    [STEP_UNROLL] = {"unroll", step_unroll},
    [STEP_SELECT] = {"select", step_select},
    [STEP_RELAY] = {"relay", step_relay},
    [STEP_REFILL] = {"refill", step_refill},
    [STEP_ROTATE] = {"rotate", step_rotate},
    [STEP_DEFER] = {"defer", step_defer},
    [STEP_SPREAD] = {"spread", step_spread},
    [STEP_SHARE] = {"share", step_share, true},
};

const char *step_name(enum step_kind kind)
{
    return steps[kind].name;
}

static const char *describe_operands(const struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct text text = {.arena = arena};
    text_add(&text, step_name(step->kind));
    if (step->access)
        text_format(&text, " %s", describe_expr(nest->plan, step->access));
    if (step->loop)
        text_format(&text, " %s%s", step->access ? "through " : "", loop_name(arena, step->loop));
    return text_string(&text);
}

bool step_apply(struct nest *nest, struct step step)
{
    struct plan *plan = nest->plan;
    const char *line = describe_operands(nest, &step);
    nest->detail = "";
    bool is_final = nest->schedule->layout == LAYOUT_RELAY && step.kind != STEP_SHARE;
    nest->refusal = is_final ? "the nest has been laid out" : steps[step.kind].apply(nest, &step);
    if (nest->refusal && plan->options->steps)
        add_step(plan, nest->schedule, NULL, arena_format(plan->arena, "refused: %s: %s", line, nest->refusal));
    if (nest->refusal)
        return false;
    add_step(plan, nest->schedule, NULL, arena_format(plan->arena, "%s%s", line, nest->detail));
    if (!steps[step.kind].keeps_body)
        nest_forget(nest);
    form_verify(plan, nest->schedule->body, line);
    return true;
}
