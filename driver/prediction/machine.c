#include "driver/prediction/machine.h"

#include "support/json.h"
#include "toolchain/profiles/profile.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"
#include "toolchain/system/steps.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#define MACHINE_FORMAT "heddle machine"

enum { MACHINE_SCHEMA = 1 };

typedef struct {
    const char *section, *name;
    size_t offset;
    double assumed;
    bool is_count;
} Trait;

#define TRAIT(section, name, ...) {#section, #name, offsetof(Machine, section.name), __VA_ARGS__}

static const Trait traits[] = {
    TRAIT(node, cores, 32, true),
    TRAIT(node, core_speed, 1),
    TRAIT(node, busy_slowdown, 1),
    TRAIT(node, cache_bytes, 64e6),
    TRAIT(node, core_bytes_per_second, 20e9),
    TRAIT(node, bytes_per_second, 200e9),
    TRAIT(node, fresh_bytes_per_second, 3e9),
    TRAIT(node, compared_bytes_per_second, 1e9),
    TRAIT(node, launch_seconds, 4e-6),
    TRAIT(shared_memory, latency_seconds, 0.5e-6),
    TRAIT(shared_memory, bytes_per_second, 8e9),
    TRAIT(network, latency_seconds, 2e-6),
    TRAIT(network, bytes_per_second, 12e9),
    TRAIT(gpu, per_node, 4, true),
    TRAIT(gpu, operations_per_second, 3e12),
    TRAIT(gpu, points_at_once, 4096, true),
    TRAIT(gpu, bytes_per_second, 1.5e12),
    TRAIT(gpu, link_bytes_per_second, 10e9),
    TRAIT(gpu, launch_seconds, 5e-6),
};

/* The sections, or the names in one. */
static Strings known_names(Arena *arena, const char *section)
{
    Strings names = {0};
    for (const Trait *trait = traits; trait != traits + COUNT(traits); trait++)
        strings_add_once(arena, &names,
                         !section                               ? trait->section
                         : strcmp(section, trait->section) == 0 ? trait->name
                                                                : NULL);
    return names;
}

/* A misspelt name must not pass for one that is left out. */
static void check_names(Arena *arena, json_object *object, const char *section, const char *name)
{
    Strings known = known_names(arena, section);
    if (!section)
        add_words(arena, &known, "name", "format", "schema", NULL);
    if (!json_object_is_type(object, json_type_object))
        fail(STATUS_FAULT, "in %s, '%s' must be an object", name, section ? section : "the whole");
    struct json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        if (!strings_contain(&known, member.key))
            fail(STATUS_FAULT, "in %s, '%s' is none of %s", name, member.key, strings_join(arena, &known, ", "));
        if (!section && known_names(arena, member.key).count)
            check_names(arena, member.val, member.key, name);
    }
}

static double value_of(const Trait *trait, json_object *description, const char *name)
{
    json_object *given;
    if (!json_object_object_get_ex(json_object_object_get(description, trait->section), trait->name, &given))
        return trait->assumed;
    double value = real_of(given);
    if (value < 1e-30 || (trait->is_count && (value != floor(value) || value > 1e9)))
        fail(STATUS_FAULT, "in %s, '%s' of '%s' must be a %snumber above 0, and is %s", name, trait->name,
             trait->section, trait->is_count ? "whole " : "", json_object_to_json_string(given));
    return value;
}

Machine described_machine(Arena *arena, json_object *description, const char *name)
{
    /* One that is written by hand need not say what it is. */
    if (json_object_is_type(description, json_type_object) && !json_object_object_get(description, "format"))
        add_text(description, "format", MACHINE_FORMAT);
    if (json_object_is_type(description, json_type_object) && !json_object_object_get(description, "schema"))
        add_number(description, "schema", MACHINE_SCHEMA);
    const char *fault = format_fault(arena, description, MACHINE_FORMAT, MACHINE_SCHEMA);
    if (fault)
        fail(STATUS_FAULT, "%s %s", name, fault);
    check_names(arena, description, NULL, name);
    Machine machine = {.description = description};
    for (const Trait *trait = traits; trait != traits + COUNT(traits); trait++)
        memcpy((char *)&machine + trait->offset, &(double){value_of(trait, description, name)}, sizeof(double));
    return machine;
}

/* Runs the probe after `launcher`, and adds what it prints. */
static bool probe(Arena *arena, json_object *description, const char *section, Strings launcher, const char *program)
{
    Command command = {launcher, NULL, "/dev/null", scratch_path(arena, section)};
    PUSH(arena, command.words, installed_path(arena, program));
    PUSH(arena, command.variables, arena_format(arena, "OMP_NUM_THREADS=%d", processor_count()));
    show_progress("measuring", section, json_object_object_length(description) > 2, 2);
    int status = run_command(arena, command);
    end_progress();
    if (status == 0)
        json_object_object_add(description, section,
                               json_object_get(read_json_file(arena, command.output, "the measurement")));
    return status == 0;
}

json_object *measure_machine(Arena *arena)
{
    json_object *description = json_map(arena);
    Strings ranks = {0};
    add_text(description, "format", MACHINE_FORMAT);
    add_number(description, "schema", MACHINE_SCHEMA);
    add_words(arena, &ranks, "env", "mpirun", "-n", "2", NULL);
    if (!probe(arena, description, "node", (Strings){0}, "lib/heddle-probe-node"))
        fail(STATUS_FAULT, "this machine cannot be measured");
    if (has_cluster_target(arena) && processor_count() > 1 &&
        !probe(arena, description, "shared_memory", ranks, "lib/heddle-probe-link"))
        tell("warning", "'mpirun -n 2' fails here, so messages between ranks are not measured");
    return description;
}
