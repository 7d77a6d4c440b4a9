#include "passes/assembly.h"

#include <ctype.h>

static void add_words(Arena *arena, Strings *words, const char *text, size_t size)
{
    for (size_t start = 0, end = 0; end <= size; end++) {
        if (end < size && (isalnum((unsigned char)text[end]) || text[end] == '_' || !isascii(text[end])))
            continue;
        if (end > start)
            PUSH(arena, *words, arena_format(arena, "%.*s", (int)(end - start), text + start));
        start = end + 1;
    }
}

Strings words_in_assembly(Arena *arena, LLVMModuleRef module)
{
    Strings words = {0};
    size_t size;
    const char *text = LLVMGetModuleInlineAsm(module, &size);
    add_words(arena, &words, text, size);
    EACH_FUNCTION (function, module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (call, block)
                if ((is_call(call) || opcode(call) == LLVMCallBr) && LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
                    text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &size);
                    add_words(arena, &words, text, size);
                }
    return words;
}

bool assembly_reads_files(LLVMModuleRef module)
{
    SCOPED_ARENA *arena = arena_new();
    Strings words = words_in_assembly(arena, module);
    return strings_contain(&words, "incbin") || strings_contain(&words, "include");
}
