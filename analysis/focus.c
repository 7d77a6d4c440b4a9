#include "analysis/focus.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned long share, shares, first, last;
    const char *file;
} Focus;

static Focus read_focus(const char *text)
{
    Focus focus = {0};
    unsigned long *numbers[] = {&focus.share, &focus.shares, &focus.first, &focus.last};
    for (int i = 0; i < COUNT(numbers); i++) {
        char *end;
        *numbers[i] = strtoul(text, &end, 10);
        text = *end ? end + 1 : end;
    }
    focus.file = text;
    return focus;
}

bool is_in_focused_file(const char *focus, LLVMValueRef function)
{
    if (!focus)
        return true;
    LLVMMetadataRef file = LLVMGetSubprogram(function) ? LLVMDIScopeGetFile(LLVMGetSubprogram(function)) : NULL;
    unsigned length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : "", *wanted = read_focus(focus).file;
    return length && strlen(wanted) == length && memcmp(name, wanted, length) == 0;
}

/* Fibonacci hashing, so that functions of equal length do not all fall to one share. */
static unsigned long share_of(LLVMValueRef function, unsigned long shares)
{
    uint32_t hash = LLVMDISubprogramGetLine(LLVMGetSubprogram(function)) * 0x9e3779b9U;
    return (hash * (uint64_t)shares) >> 32;
}

bool is_in_focus(const char *focus, LLVMValueRef function, BridgeLoop *loop)
{
    if (!focus || !is_in_focused_file(focus, function))
        return !focus;
    while (bridge_loop_parent(loop))
        loop = bridge_loop_parent(loop);
    Focus part = read_focus(focus);
    unsigned line = bridge_loop_location(loop) ? LLVMDILocationGetLine(bridge_loop_location(loop)) : 0;
    return part.first <= line && line <= part.last && share_of(function, part.shares) == part.share;
}
