/* Gathers the messages of -Minfo, sorts them by source position, and prints them. The text follows the layout of PGI's
 * compilers. The JSON form is one object, on one line, for each file. */
#include "lowering/feedback/feedback.h"
#include "lowering/feedback/messages.h"
#include "lowering/fusion/fusion.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

struct message *messages_add(struct messages *messages, enum message_kind kind, size_t offset, const char *format, ...)
{
    struct arena *arena = messages->plan->arena;
    va_list arguments;
    va_start(arguments, format);
    struct message *message = ARENA_NEW(arena, struct message, kind, messages->function, offset,
                                        .text = arena_format_list(arena, format, arguments));
    va_end(arguments);
    LIST_PUSH(arena, messages->list, message);
    return message;
}

static int by_position(const void *left, const void *right)
{
    const struct message *a = *(const struct message *const *)left;
    const struct message *b = *(const struct message *const *)right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Whether the message repeats an earlier one. That happens when accc has copied a loop, and each copy has the same
 * verdict. */
static bool is_repeated(message_list earlier, const struct message *message)
{
    bool stands_alone = message->kind == MESSAGE_LOOP || message->kind == MESSAGE_SPLIT;
    for (size_t i = earlier.count; stands_alone && i > 0 && earlier.items[i - 1]->offset == message->offset; i--)
        if (!strcmp(earlier.items[i - 1]->text, message->text))
            return true;
    return false;
}

static void put_in_order(struct messages *messages)
{
    message_list all = messages->list;
    FOR_EACH (message, all)
        message->order = message_at;
    if (all.count)
        qsort((void *)all.items, all.count, sizeof(struct message *), by_position);
    messages->list = (message_list){0};
    FOR_EACH (message, all)
        if (!is_repeated(messages->list, message))
            LIST_PUSH(messages->plan->arena, messages->list, message);
}

static struct messages gather(struct plan *plan, unsigned topics, bool merges_targets)
{
    struct messages messages = {.plan = plan, .merges_targets = merges_targets};
    FOR_EACH (construct, plan->constructs) {
        if (construct->region && construct->region->is_twin)
            continue;
        messages.function = construct->function;
        if (topics & FEEDBACK_ACCEL && construct->function)
            describe_data(&messages, construct);
        if (topics & FEEDBACK_ACCEL && construct->region)
            describe_region(&messages, construct->region);
        if (topics & FEEDBACK_SPLIT && construct->region)
            describe_splitting(&messages, construct->region);
        if (topics & FEEDBACK_INTENSITY && construct->region)
            describe_intensity(&messages, construct->stmt);
    }
    FOR_EACH (function, plan->routines) {
        messages.function = function;
        if (topics & FEEDBACK_ACCEL && function->plan->bodies[DEVICE_CPU])
            describe_routine(&messages, function);
    }
    if (topics & FEEDBACK_ACCEL)
        describe_waits(&messages);
    put_in_order(&messages);
    return messages;
}

static void print_text(const struct messages *messages)
{
    const struct function *function = NULL;
    int previous = 0;
    FOR_EACH (message, messages->list) {
        int line = plan_line(messages->plan, message->offset);
        if (message->function != function)
            fprintf(stderr, "%s:\n", message->function->name);
        if (message->kind == MESSAGE_SCHEDULE)
            fprintf(stderr, "%11d, ", plan_line(messages->plan, message->detail_offset));
        else if (message->kind == MESSAGE_DETAIL)
            fprintf(stderr, "%13s", "");
        else if (message->function != function || line != previous)
            fprintf(stderr, "%7d, ", line);
        else
            fprintf(stderr, "%9s", "");
        fprintf(stderr, "%s\n", message->text);
        function = message->function;
        previous = line;
    }
}

/* JSON must be UTF-8. A string that is not valid UTF-8 is converted byte by byte, as if it were Latin-1. */
static json_t *json_text(struct arena *arena, const char *string)
{
    json_t *valid = json_string(string);
    if (valid)
        return valid;
    char *bytes = arena_allocate(arena, 2 * strlen(string) + 1);
    char *end = bytes;
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at >= 0x80)
            *end++ = (char)(0xc0 | *at >> 6);
        *end++ = (char)(*at >= 0x80 ? 0x80 | (*at & 0x3f) : *at);
    }
    return json_string(bytes);
}

static json_t *json_message(const struct plan *plan, const struct message *message)
{
    static const char *const kinds[] = {"data",    "loop", "kernel",    "schedule", "detail",
                                        "routine", "hint", "intensity", "kernel"};
    struct position position =
        source_position(plan->unit->source, message->detail_offset ? message->detail_offset : message->offset);
    json_t *object =
        json_pack("{s:o, s:i, s:o, s:s, s:s*, s:o}", "file", json_text(plan->arena, position.file), "line",
                  position.line, "function", json_text(plan->arena, message->function->name), "kind",
                  kinds[message->kind], "target", message->target, "message", json_text(plan->arena, message->text));
    if (message->parallel)
        json_object_set_new(object, "parallel", json_string(message->parallel));
    const struct cost *cost = &message->cost;
    if (message->kind == MESSAGE_INTENSITY)
        json_object_update_new(object, json_pack("{s:i, s:i, s:i, s:i, s:i}", "floating_operations",
                                                 cost->floating_operations, "other_operations", cost->other_operations,
                                                 "library_calls", cost->library_calls, "bytes_loaded",
                                                 cost->bytes_loaded, "bytes_stored", cost->bytes_stored));
    return object;
}

static void print_json(const struct messages *messages)
{
    json_t *list = json_array();
    FOR_EACH (message, messages->list)
        json_array_append_new(list, json_message(messages->plan, message));
    json_t *report = json_pack("{s:i, s:o}", "version", 1, "messages", list);
    json_dumpf(report, stdout, 0);
    putchar('\n');
    json_decref(report);
}

void feedback_report(struct plan *plan)
{
    const unsigned all = FEEDBACK_ACCEL | FEEDBACK_INTENSITY | FEEDBACK_SPLIT;
    unsigned topics = plan->options->feedback;
    if (topics & all) {
        struct messages messages = gather(plan, topics, true);
        print_text(&messages);
    }
    if (topics & FEEDBACK_JSON) {
        struct messages messages = gather(plan, all, false);
        print_json(&messages);
    }
}
