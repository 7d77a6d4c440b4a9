#include "driver/commands.h"
#include "driver/process.h"

static int annotate(Arena *arena, const Call *call)
{
    (void)arena;
    (void)call;
    fail(STATUS_WRONG_CALL, "'heddle annotate' is not implemented yet");
}

const Subcommand annotate_command = {"annotate", "PROGRAM", "Is not implemented yet.", annotate, true, {"-p="}};
