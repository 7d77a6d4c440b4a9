#include "driver/commands.h"
#include "driver/process.h"

static int rewrite(Arena *arena, const Call *call)
{
    (void)arena;
    (void)call;
    fail(STATUS_WRONG_CALL, "'heddle rewrite' is not implemented yet");
}

const Subcommand rewrite_command = {"rewrite", "PROGRAM", "Is not implemented yet.", rewrite, true, {"-p="}};
