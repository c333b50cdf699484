/* A file is usually built for two targets, and most facts hold for both. This merges the two listings of a kernel or
 * routine: a line that they share is printed once, and any other starts with the name of its target. */
#include "accc_abi.h"
#include "lowering/feedback/messages.h"

static const char *const titles[] = {"Multicore", "OpenCL"};

bool target_is_reported(const struct plan *plan, enum device_kind device)
{
    return device == DEVICE_OPENCL ? plan_targets_opencl(plan) : plan->options->targets & ACCC_TARGET_MULTICORE;
}

const char *target_name(enum device_kind device)
{
    static const char *const names[] = {"multicore", "opencl"};
    return names[device];
}

void messages_add_heading(struct messages *messages, size_t offset, enum device_kind device, const char *ending)
{
    struct message *heading =
        messages_add(messages, MESSAGE_KERNEL, offset, "Generating %s code%s", titles[device], ending);
    heading->target = target_name(device);
    heading->joint_text = arena_format(messages->plan->arena, "Generating %s and %s code%s", titles[DEVICE_CPU],
                                       titles[DEVICE_OPENCL], ending);
}

/* The order of the lines about one loop, or about the whole kernel. */
enum rank { RANK_HEADING, RANK_STATEMENT, RANK_DETAIL, RANK_COUNT };

static enum rank rank_of(const struct message *line)
{
    return line->joint_text ? RANK_HEADING : line->kind == MESSAGE_DETAIL ? RANK_DETAIL : RANK_STATEMENT;
}

static const char *joint_text(const struct message *line)
{
    return line->joint_text ? line->joint_text : line->text;
}

static bool holds_for_both(message_list lines, const struct message *line)
{
    FOR_EACH (other, lines)
        if (other->target != line->target && !strcmp(joint_text(other), joint_text(line)))
            return true;
    return false;
}

/* Adds lines that are about the same loop or kernel and have the same rank. Those that both targets share come
 * first. */
static void add_lines(struct messages *messages, message_list lines)
{
    struct arena *arena = messages->plan->arena;
    FOR_EACH (line, lines) {
        if (line->target != target_name(DEVICE_CPU) || !holds_for_both(lines, line))
            continue;
        struct message *joint = arena_copy(arena, line, sizeof *line);
        joint->text = joint_text(line);
        LIST_PUSH(arena, messages->list, joint);
    }
    FOR_EACH (line, lines) {
        if (holds_for_both(lines, line))
            continue;
        struct message *own = arena_copy(arena, line, sizeof *line);
        enum device_kind device = line->target == target_name(DEVICE_CPU) ? DEVICE_CPU : DEVICE_OPENCL;
        if (!line->joint_text)
            own->text = arena_format(arena, "%s: %s", titles[device], line->text);
        LIST_PUSH(arena, messages->list, own);
    }
}

void messages_merge_targets(struct messages *messages, size_t first)
{
    struct plan *plan = messages->plan;
    if (!messages->merges_targets || !target_is_reported(plan, DEVICE_CPU) || !target_is_reported(plan, DEVICE_OPENCL))
        return;
    message_list rest = {0};
    for (size_t i = first; i < messages->list.count; i++)
        LIST_PUSH(plan->arena, rest, messages->list.items[i]);
    messages->list.count = first;
    while (rest.count) {
        size_t subject = rest.items[0]->detail_offset, kept = 0;
        message_list ranks[RANK_COUNT] = {0};
        FOR_EACH (line, rest)
            if (line->detail_offset == subject)
                LIST_PUSH(plan->arena, ranks[rank_of(line)], line);
            else
                rest.items[kept++] = line;
        rest.count = kept;
        for (enum rank rank = 0; rank < RANK_COUNT; rank++)
            add_lines(messages, ranks[rank]);
    }
}
