/* heddle-ld: links sequentially, has the plugin plan the whole program, and links again with what changed. */
#include "driver/linker/link.h"

#include "support/unit.h"
#include "toolchain/compiler/link_request.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMAND_LINE = 1000 /* words */ };

Strings option_values(const Link *link, const char *option)
{
    Strings values = {0};
    for (int i = 0; i < link->words.count; i++) {
        const char *word = link->words.items[i], *name = word + strspn(word, "-");
        if (name == word || !starts_with(name, option))
            continue;
        const char *rest = name + strlen(option);
        if (!*rest && i + 1 < link->words.count)
            PUSH(link->arena, values, link->words.items[i + 1]);
        else if (*rest == '=' || (!option[1] && name == word + 1))
            PUSH(link->arena, values, rest + (*rest == '='));
    }
    return values;
}

static const char *response_file(Arena *arena, Strings words)
{
    Buffer *buffer = open_buffer(arena);
    FILE *stream = buffer->out;
    EACH (word, words) {
        fputc('"', stream);
        for (; *word; word++)
            fprintf(stream, strchr("\"\\", *word) ? "\\%c" : "%c", *word);
        fputs("\"\n", stream);
    }
    return arena_format(arena, "@%s", save_file(scratch_path(arena, "words"), close_buffer(arena, buffer)));
}

/* With `is_traced`, the linker lists its inputs, and what it prints goes to the scratch files `trace` and `errors`. */
static int run_linker(const Link *link, Strings words, bool is_traced)
{
    Command command = {0};
    PUSH(link->arena, command.words, link->linker);
    if (is_traced) {
        add_words(link->arena, &command.words, "-t", "-t", NULL);
        command.output = scratch_path(link->arena, "trace");
        command.errors = scratch_path(link->arena, "errors");
    }
    if (words.count > LONGEST_COMMAND_LINE)
        PUSH(link->arena, command.words, response_file(link->arena, words));
    else
        add_all(link->arena, &command.words, words);
    return run_command(link->arena, command);
}

static void show_linker_errors(const Link *link)
{
    Contents errors = read_file(link->arena, scratch_path(link->arena, "errors"));
    fwrite(errors.bytes, 1, errors.size, stderr);
}

static int plan_program(const Link *link, Inputs units)
{
    Arena *arena = link->arena;
    Command command = {.input = "/dev/null"};
    add_words(arena, &command.words, llvm_tool(arena, "opt"), "-load-pass-plugin",
              installed_path(arena, "lib/heddle.so"), "-passes=heddle", "-disable-output",
              arena_format(arena, "-heddle=link=%s", write_manifest(link, units)), NULL);
    EACH (setting, link->settings)
        PUSH(arena, command.words, arena_format(arena, "-heddle=%s", setting));
    return run_command(arena, command);
}

/* The sequential program is always right, so it stands in for a parallel one that cannot be made. */
static int stay_sequential(const Link *link, const char *why)
{
    if (strings_contain(&link->settings, "verify"))
        fail(STATUS_FAULT, "%s", why);
    tell("warning", "%s, so '%s' stays sequential", why, link->output);
    return run_linker(link, link->words, false);
}

/* Loops may take the place of calls of Flang's library, which then needs less of the others. */
static bool is_compilers_own(const char *archive)
{
    return starts_with(archive, "libflang_rt") || starts_with(archive, "libclang_rt.builtins") ||
           strcmp(archive, "libgcc.a") == 0;
}

/* Inlining gives a unit new references, for which the linker may take another library's member than it did. */
static bool has_loaded_the_same(const Link *link)
{
    Arena *arena = link->arena;
    const char *trace = read_file(arena, scratch_path(arena, "trace")).bytes;
    EACH (input, link->inputs) {
        const char *archive = input->archive && !input->path ? basename(input->archive->path) : NULL;
        if (archive && !is_compilers_own(archive) &&
            !strstr(trace, arena_format(arena, "%s)%s\n", archive, input->name)) &&
            !strstr(trace, arena_format(arena, "%s(%s)", archive, input->name)))
            return false;
    }
    return true;
}

static int link_program(Link *link)
{
    Arena *arena = link->arena;
    if (run_linker(link, link->words, true) != 0)
        return run_linker(link, link->words, false);
    read_trace(link, (char *)read_file(arena, scratch_path(arena, "trace")).bytes);
    Inputs units = find_units(link);
    int status = units.count ? plan_program(link, units) : STATUS_DONE;
    if (status == STATUS_FAULT) /* the plugin has named a fault in the program */
        return status;
    if (status != STATUS_DONE)
        return stay_sequential(link, "the analysis of the whole program failed");
    int changed = compile_changed_units(link, units);
    if (changed < 0)
        return stay_sequential(link, "the parallel code did not compile");
    Strings words = changed ? replaced_words(link) : link->words;
    if (changed && run_linker(link, words, true) != 0) {
        show_linker_errors(link);
        return stay_sequential(link, "the parallel code did not link");
    }
    if (changed && !has_loaded_the_same(link))
        return stay_sequential(link, "the parallel code would take a symbol from another library");
    if (link->has_printed)
        return run_linker(link, words, false);
    show_linker_errors(link);
    return STATUS_DONE;
}

/* A partial link joins the sections of its units into one that describes none of them. */
static int remove_units(const Link *link)
{
    Command command = {0};
    add_words(link->arena, &command.words, llvm_tool(link->arena, "llvm-objcopy"), "--remove-section=" UNIT_SECTION,
              "--", link->output, NULL);
    return run_command(link->arena, command);
}

int main(int argc, char **argv)
{
    SCOPED_ARENA *arena = arena_new();
    Link link = {arena, getenv(LINKER_VARIABLE), "a.out"};
    if (!link.linker || !getenv(SETTINGS_VARIABLE))
        fail(STATUS_WRONG_CALL, "this is a part of heddle-cc; link with that");
    char *settings = arena_format(arena, "%s", getenv(SETTINGS_VARIABLE));
    for (const char *setting; settings && *(setting = strsep(&settings, "\n"));)
        PUSH(arena, link.settings, setting);
    for (int i = 1; i < argc; i++)
        expand_response_files(arena, ".", argv[i], &link.words);
    if (word_after(&link.words, "-o"))
        link.output = word_after(&link.words, "-o");
    link.is_partial = strings_contain(&link.words, "-r") || strings_contain(&link.words, "--relocatable");
    int status = link_program(&link);
    return status == STATUS_DONE && link.is_partial ? remove_units(&link) : status;
}
