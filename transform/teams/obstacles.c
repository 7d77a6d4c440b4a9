/* What keeps a region on rank 0.
 *
 * Another rank has its own libraries, so it may call only functions that keep no state and make no system call on the
 * program's memory. What thread 0 alone runs may call nearly anything. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "transform/teams/region.h"

static const char harmless_in_openmp[] =
    " __kmpc_global_thread_num omp_get_level omp_get_wtime omp_get_wtime_ omp_get_wtick ";
static const char stateless[] =
    " __errno_location erand48 nrand48 jrand48 drand48_r srand48_r lrand48_r memrchr sincosl"
    " modfl __isnan __isinf __finite __signbit __stack_chk_fail ";
/* Nothing catches what the C++ library throws before it ends the program, or else it stays within the thread. */
static const char failing[] = " __assert_fail abort _ZSt9terminatev __cxa_begin_catch __cxa_end_catch __cxa_rethrow"
                              " __cxa_throw_bad_array_new_length _FortranAReportFatalUserError ";
static const char by_locale[] =
    " __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc tolower toupper isalpha isdigit isalnum isspace isupper"
    " islower ispunct strcasecmp strncasecmp sprintf snprintf atoi atol atoll atof strtod strtof strtol strtoll strtoul"
    " strtoull __isoc23_strtol __isoc23_strtoll __isoc23_strtoul __isoc23_strtoull ";
/* The program would go on without the other ranks. */
static const char leaving[] = " pthread_exit fork vfork longjmp _longjmp siglongjmp __longjmp_chk execl execle execlp"
                              " execv execve execvp execvpe fexecve ";
static const char windows[] = " heddle_write_in_windows heddle_read_in_windows ";

const char *at_line_of(Arena *arena, const TeamRegion *region, LLVMValueRef instruction)
{
    Position position = position_of(arena, LLVMInstructionGetDebugLoc(instruction));
    const char *slash = strrchr(position.file, '/');
    if (!position.line)
        return "";
    if (strcmp(position.file, position_of(arena, LLVMInstructionGetDebugLoc(region->fork)).file) == 0)
        return arena_format(arena, " at line %d", position.line);
    return arena_format(arena, " at line %d of %s", position.line, slash ? slash + 1 : position.file);
}

static bool program_calls(const Teams *teams, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(teams->program->module, name);
    return function && LLVMGetFirstUse(function);
}

static bool is_of_openmp(const char *name)
{
    return has_prefix(name, "__kmpc_") || has_prefix(name, "omp_") || has_prefix(name, "kmp_") ||
           has_prefix(name, "__tgt_");
}

static const char *unsupported_construct(Arena *arena, const char *name)
{
    static const struct {
        const char *part, *words;
    } constructs[] = {{"task", "has tasks"},
                      {"__kmpc_fork", "starts another parallel region"},
                      {"__kmpc_push", "starts another parallel region"},
                      {"serialized_parallel", "starts another parallel region"},
                      {"ordered", "has an ordered loop"},
                      {"dispatch_fini", "has an ordered loop"},
                      {"doacross", "has an ordered loop"},
                      {"threadprivate", "has threadprivate variables that are not thread-local ones"},
                      {"cancel", "can be cancelled"}};
    for (int i = 0; i < COUNT(constructs); i++)
        if (strstr(name, constructs[i].part))
            return constructs[i].words;
    return arena_format(arena, "calls `%s`", name);
}

/* For any instruction of the region, also one that only thread 0 runs. */
static const char *obstacle_anywhere(const Teams *teams, LLVMValueRef instruction)
{
    const char *name = external_callee(instruction);
    if (is_of_openmp(name) && !has_stand_in(name) && !is_word_of(harmless_in_openmp, name))
        return unsupported_construct(teams->arena, name);
    if (is_word_of(leaving, name) || has_prefix(name, "omp_set_num_threads"))
        return arena_format(teams->arena, "calls `%s`", name);
    return NULL;
}

bool is_known_away(const char *name)
{
    return is_of_openmp(name) || has_stand_in(name) || is_word_of(stateless, name) || is_word_of(failing, name) ||
           is_word_of(by_locale, name);
}

static bool can_run_away(const Teams *teams, LLVMValueRef call, const char *name)
{
    Effects effects;
    if (is_word_of(by_locale, name))
        return !program_calls(teams, "setlocale") && !program_calls(teams, "uselocale");
    if (is_word_of(" qsort bsearch ", name))
        return LLVMIsAFunction(operand(call, (int)LLVMGetNumArgOperands(call) - 1));
    if (has_prefix(name, "heddle_"))
        return !has_prefix(name, "heddle_dvmh_") && !is_word_of(windows, name);
    return is_known_away(name) || (has_prefix(name, "_ZSt") && strstr(name, "__throw_")) ||
           (library_effects(name, &effects) && !effects.hazard && !effects.allocates);
}

static bool is_input_or_output(const char *name)
{
    Effects effects;
    return (library_effects(name, &effects) && effects.hazard == HAZARD_IO) || has_prefix(name, "_FortranAio") ||
           is_word_of(windows, name);
}

static const char *foreign_source_for(const Teams *teams, LLVMValueRef call)
{
    bool suits_exception =
        LLVMGetNumArgOperands(call) == 1 && (is_pointer(call) || LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind);
    return teams->foreign_source || !suits_exception ? teams->foreign_source : teams->exception_source;
}

static const char *obstacle_in_call(const Teams *teams, LLVMValueRef call)
{
    Arena *arena = teams->arena;
    LLVMValueRef callee = named_callee(call), called = LLVMGetCalledValue(call);
    const char *name = external_callee(call);
    if (LLVMIsAInlineAsm(called) || LLVMIsAGlobalIFunc(called))
        return "has inline assembly, or a function that is chosen at start-up";
    if (callee && LLVMGetIntrinsicID(callee))
        return is_synchronizing(call) ? "copies volatile memory" : NULL;
    if (is_part_of_failure(call) || (callee && is_placeholder(callee)))
        return NULL;
    if (is_input_or_output(name))
        return "does input or output";
    if (callee && LLVMIsDeclaration(callee))
        return can_run_away(teams, call, name) ? NULL : arena_format(arena, "calls `%s`", readable_symbol(arena, name));
    Values targets = targets_of_call(teams, call);
    if (!callee && (!targets.count || program_calls(teams, "dlsym")))
        return "calls an unknown function through a pointer";
    const char *source = callee ? NULL : foreign_source_for(teams, call);
    if (source)
        return arena_format(arena, "calls through a pointer, which may come from `%s`,",
                            readable_symbol(arena, source));
    EACH (target, targets)
        if (LLVMIsDeclaration(target) || bridge_is_interposable(target) ||
            (!callee && LLVMGetLinkage(target) == LLVMAvailableExternallyLinkage))
            return arena_format(arena, "may call `%s`%s", readable_symbol(arena, symbol_name(target)),
                                callee ? ", whose definition can be replaced," : " through a pointer");
    return NULL;
}

bool must_run_at_home(const Teams *teams, LLVMValueRef call)
{
    return obstacle_in_call(teams, call) != NULL;
}

static const char *obstacle_away(const Teams *teams, LLVMValueRef instruction)
{
    LLVMValueRef function = function_of(instruction);
    /* The library's own copy of such a function may run, which knows no stand-ins. */
    if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage &&
        (is_synchronizing(instruction) || has_stand_in(external_callee(instruction)) ||
         is_part_of_failure(instruction)))
        return arena_format(teams->arena, "calls `%s`", readable_symbol(teams->arena, symbol_name(function)));
    if (is_call(instruction))
        return obstacle_in_call(teams, instruction);
    if (opcode(instruction) == LLVMCallBr)
        return "has inline assembly";
    return is_synchronizing(instruction) && !can_be_sent_home(instruction)
               ? "has an atomic or volatile access of an unusual kind"
               : NULL;
}

static bool is_stream_of_failure(LLVMValueRef load, LLVMValueRef global)
{
    bool is = opcode(load) == LLVMLoad && is_word_of(" stdout stderr ", symbol_name(global));
    EACH_USER (user, load)
        is = is && is_part_of_failure(user);
    return is;
}

static const char *foreign_variable(const Teams *teams, LLVMValueRef instruction)
{
    Values globals = {0};
    if (opcode(instruction) != LLVMLandingPad)
        add_named_globals(teams->arena, &globals, instruction);
    EACH (global, globals)
        if ((LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage) &&
            !is_stream_of_failure(instruction, global) && !is_word_of(" _ZSt7nothrow ", symbol_name(global)))
            return arena_format(teams->arena, "uses a library's variable `%s`",
                                readable_symbol(teams->arena, symbol_name(global)));
    return NULL;
}

/* Looks into the initializers of variables, but not into those that they name in turn. */
static LLVMValueRef library_function_in(LLVMValueRef value, bool enters_variables)
{
    if (LLVMIsAFunction(value))
        return LLVMIsDeclaration(value) && !is_generated(value) && !is_placeholder(value) ? value : NULL;
    if (!LLVMIsAConstant(value) || (LLVMIsAGlobalValue(value) && !enters_variables))
        return NULL;
    LLVMValueRef found = NULL;
    for (int i = 0; !found && i < LLVMGetNumOperands(value); i++)
        found = library_function_in(operand(value, i), enters_variables && !LLVMIsAGlobalValue(value));
    return found;
}

/* Each rank has its libraries at addresses of its own. */
static const char *foreign_address(const Teams *teams, LLVMValueRef instruction)
{
    int count = is_call(instruction) ? (int)LLVMGetNumArgOperands(instruction) : LLVMGetNumOperands(instruction);
    for (int i = 0; i < count && opcode(instruction) != LLVMLandingPad; i++) {
        LLVMValueRef function = library_function_in(operand(instruction, i), true);
        if (function)
            return arena_format(teams->arena, "uses the address of `%s`",
                                readable_symbol(teams->arena, symbol_name(function)));
    }
    return NULL;
}

static const char *first_obstacle(const Teams *teams, const TeamRegion *region, const Reach *reach,
                                  const char *(*obstacle_in)(const Teams *teams, LLVMValueRef instruction))
{
    EACH (instruction, reach->instructions) {
        const char *obstacle = obstacle_in(teams, instruction);
        if (obstacle)
            return arena_format(teams->arena, "it %s%s", obstacle, at_line_of(teams->arena, region, instruction));
    }
    return NULL;
}

const char *obstacle_to_spreading(const Teams *teams, const TeamRegion *region)
{
    const char *obstacle;
    if ((obstacle = first_obstacle(teams, region, &region->all, obstacle_anywhere)) ||
        (obstacle = first_obstacle(teams, region, &region->away, obstacle_away)) ||
        (obstacle = first_obstacle(teams, region, &region->away, foreign_variable)) ||
        (obstacle = first_obstacle(teams, region, &region->away, foreign_address)))
        return obstacle;
    LLVMValueRef escape = find_escape(teams, region);
    return escape ? arena_format(teams->arena, "the address of a thread's own variable may reach other threads%s",
                                 at_line_of(teams->arena, region, escape))
                  : NULL;
}
