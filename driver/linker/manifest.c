/* Describes a link to the plugin; passes/linking.h has the format. */
#include "driver/linker/link.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/words.h"

#include <string.h>

/* Sets of names are JSON objects. */
typedef struct {
    Arena *arena;
    json_object *used, *redirected;
} Names;

static void add_name(const Names *names, json_object *set, const char *name, size_t length)
{
    json_object_object_add(set, arena_format(names->arena, "%.*s", (int)length, name), NULL);
}

static void add_foreign_symbol(void *context, BridgeText name, bool is_defined, bool is_weak)
{
    const Names *names = context;
    const char *version = memchr(name.bytes, '@', name.length);
    size_t length = version ? (size_t)(version - name.bytes) : name.length;
    add_name(names, names->used, name.bytes, length);
    if (is_defined && !is_weak && names->redirected)
        add_name(names, names->redirected, name.bytes, length);
}

static void add_undefined_symbol(void *context, BridgeText name, bool is_defined, bool is_weak)
{
    if (!is_defined)
        add_foreign_symbol(context, name, is_defined, is_weak);
}

/* Adds every word of a script or an option's value, since any may be a symbol. */
static void add_words_of(const Names *names, json_object *set, const char *text)
{
    while (*text) {
        const char *comment_end = strncmp(text, "/*", 2) == 0 ? strstr(text, "*/") : NULL;
        size_t length = strcspn(text, " \t\r\n\"(){};,=+-*/&|^~!<>?:");
        if (length)
            add_name(names, set, text, length);
        text = comment_end ? comment_end + 2 : text + length + !length;
    }
}

static void add_option_names(const Link *link, const Names *names, json_object *wrapped)
{
    static const char *const using[] = {"u", "undefined", "require-defined", "e", "entry", "init", "fini"};
    for (int i = 0; i < COUNT(using); i++) {
        Strings values = option_values(link, using[i]);
        EACH (value, values)
            add_words_of(names, names->used, value);
    }
    Strings texts = option_values(link, "defsym"), wrapping = option_values(link, "wrap");
    EACH (name, wrapping) {
        add_words_of(names, wrapped, name);
        add_words_of(names, names->used, arena_format(link->arena, "%s __wrap_%s", name, name));
    }
    add_all(link->arena, &texts, link->scripts);
    EACH (text, texts)
        add_words_of(names, names->redirected, text);
}

const char *unit_path(Arena *arena, int index, const char *suffix)
{
    return scratch_path(arena, arena_format(arena, "%d.%s", index, suffix));
}

static json_object *describe_unit(Arena *arena, const Input *input, int index)
{
    json_object *unit = json_object_new_object(), *settings = add_array(unit, "settings");
    const char *bitcode = save_file(unit_path(arena, index, "bc"), input->unit->bitcode);
    add_text(unit, "bitcode", bitcode);
    add_text(unit, "output", unit_path(arena, index, "parallel.bc"));
    EACH (setting, input->unit->settings)
        json_object_array_add(settings, json_object_new_string(setting));
    bridge_visit_symbols(bytes_of(input->contents), false, add_undefined_symbol,
                         &(Names){arena, add_object(unit, "undefined")});
    return unit;
}

const char *write_manifest(const Link *link, Inputs units)
{
    Arena *arena = link->arena;
    json_object *manifest = json_map(arena), *described = add_array(manifest, "units");
    Names names = {arena, add_object(manifest, "used"), add_object(manifest, "redirected")};
    bool is_open = link->is_open || link->is_partial || option_values(link, "undefined-glob").count;
    EACH (input, link->inputs)
        if (!input->unit)
            is_open |= !bridge_visit_symbols(bytes_of(input->contents), false, add_foreign_symbol, &names);
    /* What the sequential program exports is what shared libraries and `dlsym` can reach. A shared library's own
     * exports may also give way to another definition when it is loaded. */
    bool is_shared = strings_contain(&link->words, "-shared") || strings_contain(&link->words, "--shared");
    is_open |= !bridge_visit_symbols(bytes_of(read_file(arena, link->output)), true, add_foreign_symbol,
                                     &(Names){arena, names.used, is_shared ? names.redirected : NULL});
    add_option_names(link, &names, add_object(manifest, "wrapped"));
    add_truth(manifest, "open", is_open);
    add_truth(manifest, "partial", link->is_partial);
    for (int i = 0; i < units.count; i++)
        json_object_array_add(described, describe_unit(arena, units.items[i], i));
    return save_file(scratch_path(arena, "manifest.json"), contents_of(json_object_to_json_string(manifest)));
}
