/* Says, for host loops that both launch kernels and call functions, where the host waits for the device. */
#include "lowering/directives/waits.h"

#include "lowering/feedback/messages.h"
#include "support/text.h"

static const char *list_names(struct arena *arena, function_list functions)
{
    struct text text = {.arena = arena};
    FOR_EACH (function, functions)
        text_format(&text, "%s'%s'", function_at ? ", " : "", function->name);
    return text.data;
}

void describe_waits(struct messages *messages)
{
    struct arena *arena = messages->plan->arena;
    FOR_EACH (loop, messages->plan->waits->loops) {
        messages->function = loop.function;
        messages_add(messages, MESSAGE_KERNEL, loop.offset, "Waits for the device are merged in this loop");
        if (loop.awaited.count)
            messages_add(messages, MESSAGE_KERNEL, loop.offset, "The host still waits before it calls %s",
                         list_names(arena, loop.awaited));
        if (loop.doubted.count)
            messages_add(messages, MESSAGE_KERNEL, loop.offset,
                         "The host waits before it calls %s, unless the callee has directives",
                         list_names(arena, loop.doubted));
    }
}
