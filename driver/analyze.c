#include "driver/analysis_parts.h"
#include "driver/commands.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/process.h"

#include <stdio.h>

/* Compiles one file to bitcode as the front end leaves it; returns its path, or NULL after Clang has said why not. */
static const char *to_bitcode(Arena *arena, const char *file, int index, Strings flags)
{
    const char *bitcode = scratch_path(arena, arena_format(arena, "%d.bc", index));
    Command command = {0};
    add_words(arena, &command.words, llvm_tool(arena, "clang"), "-w", NULL);
    add_all(arena, &command.words, flags);
    /* With the root as the directory of compilation, Clang keeps every file's name as it was given. */
    add_words(arena, &command.words, "-O2", "-g", "-gcolumn-info", "-fdebug-compilation-dir=/", "-Xclang",
              "-disable-llvm-passes", "-emit-llvm", "-c", "-o", bitcode, file,
              is_cpp_file(file) ? NULL : "-femit-all-decls", NULL);
    if (run_command(arena, command) != 0)
        return NULL;
    const char *made = read_file(arena, bitcode).bytes;
    if (!made || !starts_with(made, "BC"))
        fail(STATUS_WRONG_CALL, "'%s' compiles to no code: it is no source file, or a flag stops the compiler early",
             file);
    return bitcode;
}

int analyze(Arena *arena, const Call *call)
{
    CompilerArguments arguments = read_compiler_arguments(arena, call->flags);
    const char *program = scratch_path(arena, "program.bc"), *report = scratch_path(arena, "findings.json");
    Command link = {0}, pass = {0};
    add_words(arena, &link.words, llvm_tool(arena, "llvm-link"), "-o", program, NULL);
    for (int i = 0; i < call->files.count; i++) {
        PUSH(arena, link.words, to_bitcode(arena, call->files.items[i], i, arguments.for_clang));
        if (!LAST(link.words))
            return STATUS_FAULT;
    }
    if (call->files.count > 1 && run_command(arena, link) != 0)
        fail(STATUS_FAULT, "the files of one call must make one program");

    add_words(arena, &pass.words, llvm_tool(arena, "opt"), "-load-pass-plugin", installed_path(arena, "lib/heddle.so"),
              "-passes=print<heddle>", "-disable-output", call->files.count > 1 ? program : LAST(link.words),
              "-heddle=whole-program", arena_format(arena, "-heddle=report=%s", report), NULL);
    EACH (setting, arguments.settings)
        PUSH(arena, pass.words, arena_format(arena, "-heddle=%s", setting));
    if (run_command(arena, pass) != 0)
        return STATUS_FAULT;
    json_object *findings = read_findings(arena, report);
    match_source_loops(arena, findings, call->files, arguments.for_clang);
    if (option_value(call, "--json"))
        fputs(findings_text(arena, findings), stdout);
    else
        print_table(arena, findings);
    return STATUS_DONE;
}
