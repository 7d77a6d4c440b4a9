#include "runtime/check/internal.h"
#include "runtime/watch/records.h"
#include "runtime/watch/spelling.h"

#include <stdarg.h>
#include <string.h>

enum { TEXT_SIZE = 1024 };

static const char *const codes[] = {[UNDECLARED_DEPENDENCE] = "undeclared-dependence",
                                    [UNINITIALIZED_PRIVATE] = "uninitialized-private",
                                    [READ_ONLY_WRITE] = "read-only-write",
                                    [REDUCTION_MISUSE] = "reduction-misuse",
                                    [PENDING_REDUCTION] = "pending-reduction",
                                    [NONLOCAL_READ] = "nonlocal-read",
                                    [NONLOCAL_WRITE] = "nonlocal-write",
                                    [SHADOW_WRITE] = "shadow-write",
                                    [STALE_SHADOW] = "stale-shadow",
                                    [OUT_OF_BOUNDS] = "out-of-bounds",
                                    [REMOTE_BUFFER_WRITE] = "remote-buffer-write",
                                    [STALE_HOST] = "stale-host",
                                    [STALE_DEVICE] = "stale-device"};

bool is_reported(const HeddleSite *site, Fault fault)
{
    return ((const SiteState *)site->state)->marks >> fault & 1;
}

void report_at(const HeddleSite *site, const Access *access, Fault fault, const HeddleLoop *excuser, const char *text)
{
    if (is_reported(site, fault))
        return;
    ((SiteState *)site->state)->marks |= 1U << fault;
    SCOPED_ARENA *arena = arena_new();
    char element[TEXT_SIZE];
    spell_access(element, sizeof element, access->site, access->subscripts);
    const char *variable = access->object ? access->object->variable->name : "";
    const char *subject = *access->site->name ? arena_format(arena, "`%s`", element)
                          : *variable         ? arena_format(arena, "`%s`", variable)
                                              : "memory without a name";
    json_object *record = with_place(json_object_new_object(), &site->place);
    add_text(record, "code", codes[fault]);
    add_text(record, "message", arena_format(arena, "%s %s", subject, text));
    add_text(record, "name", site->name);
    add_text(record, "variable", variable);
    if (excuser)
        with_place(add_object(record, "excuser"), &excuser->place);
    send_record(record);
}

void report(const Access *access, Fault fault, const char *format, ...)
{
    if (is_reported(access->site, fault))
        return;
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_at(access->site, access, fault, NULL, text);
}

void report_activity(void)
{
    static bool is_sent;
    if (!is_sent)
        send_record(json_object_new_object());
    is_sent = true;
}

void keep_access(KeptAccess *kept, const Access *access)
{
    kept->access = *access;
    for (int i = 0; i < access->site->subscript_count; i++)
        kept->subscripts[i] = access->subscripts[i];
}

const Access *kept_access(KeptAccess *kept)
{
    kept->access.subscripts = kept->subscripts;
    kept->access.object = NULL;
    return &kept->access;
}
