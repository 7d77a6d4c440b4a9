/* The runtime's stand-ins for functions of OpenMP and of the allocator. A function may run in a spread team and outside
 * one, so each call chooses at run time. */
#include "analysis/effects.h"
#include "transform/announcing.h"
#include "transform/teams/region.h"

typedef enum { IN_TEAM, AWAY, WHILE_SHARING } Occasion;

enum { ALL = 99 };

typedef struct {
    Occasion occasion;
    const char *names;
    const char *stand_in; /* after `heddle_team_`; NULL if that is the name after its own prefix */
    unsigned arguments;   /* how many of the first it takes */
} Diversion;

static const Diversion diversions[] = {
    {IN_TEAM,
     " __kmpc_barrier __kmpc_masked __kmpc_copyprivate __kmpc_reduce"
     " __kmpc_for_static_init_4 __kmpc_for_static_init_4u __kmpc_for_static_init_8 __kmpc_for_static_init_8u"
     " __kmpc_dispatch_init_4 __kmpc_dispatch_init_4u __kmpc_dispatch_init_8 __kmpc_dispatch_init_8u"
     " __kmpc_dispatch_next_4 __kmpc_dispatch_next_4u __kmpc_dispatch_next_8 __kmpc_dispatch_next_8u"
     " omp_get_thread_num omp_get_num_threads omp_in_parallel ",
     NULL, ALL},
    {IN_TEAM, " omp_get_thread_num_ ", "get_thread_num"},
    {IN_TEAM, " omp_get_num_threads_ ", "get_num_threads"},
    {IN_TEAM, " __kmpc_master __kmpc_single ", "master"},
    {IN_TEAM, " __kmpc_flush ", "flush"},
    {IN_TEAM, " __kmpc_reduce_nowait ", "reduce", ALL},
    {IN_TEAM, " __kmpc_end_reduce __kmpc_end_reduce_nowait ", "end_critical", ALL},
    {IN_TEAM, " __kmpc_end_master __kmpc_end_masked __kmpc_end_single __kmpc_for_static_fini __kmpc_dispatch_deinit ",
     "nothing"},
    {AWAY, " malloc calloc realloc aligned_alloc posix_memalign free ", NULL, ALL},
    {AWAY, " usleep sleep sched_yield ", NULL, ALL},
    {AWAY, " memalign ", "aligned_alloc", ALL},
    {AWAY, " _Znwm _Znam ", "new", ALL},
    {AWAY, " _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t ", "malloc", 1},
    {AWAY, " _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ", "free", 1},
    {WHILE_SHARING,
     " omp_get_max_threads omp_set_num_threads omp_init_lock omp_set_lock omp_test_lock omp_unset_lock"
     " omp_set_nest_lock omp_test_nest_lock omp_unset_nest_lock ",
     NULL, ALL},
    {WHILE_SHARING, " __kmpc_critical __kmpc_critical_with_hint ", "critical", 3},
    {WHILE_SHARING, " __kmpc_end_critical ", NULL, ALL},
    {WHILE_SHARING, " omp_get_max_threads_ ", "get_max_threads"},
    {WHILE_SHARING, " omp_set_num_threads_ ", "set_num_threads_at", ALL},
    {WHILE_SHARING, " omp_init_nest_lock omp_init_lock_with_hint omp_init_nest_lock_with_hint ", "init_lock", 1},
    {WHILE_SHARING, " omp_destroy_lock omp_destroy_nest_lock ", "destroy_lock", ALL},
};

static const Diversion *diversion_of(const char *name)
{
    for (int i = 0; *name && i < COUNT(diversions); i++)
        if (is_word_of(diversions[i].names, name))
            return &diversions[i];
    return NULL;
}

bool has_stand_in(const char *name)
{
    return diversion_of(name) != NULL;
}

bool is_part_of_failure(LLVMValueRef call)
{
    SCOPED_ARENA *arena = arena_new();
    if (is_word_of(" exit ", external_callee(call)))
        return LLVMGetNumArgOperands(call) == 1;
    return is_word_of(" printf fprintf vfprintf puts fputs perror ", external_callee(call)) &&
           is_error_path(arena, block_of(call));
}

static const char *stand_in_for(Arena *arena, const Diversion *diversion, const char *name)
{
    size_t prefix = has_prefix(name, "__kmpc_") ? strlen("__kmpc_") : has_prefix(name, "omp_") ? strlen("omp_") : 0;
    return arena_format(arena, "heddle_team_%s", diversion->stand_in ? diversion->stand_in : name + prefix);
}

static LLVMValueRef build_is_occasion(Builder *builder, Occasion occasion)
{
    if (occasion == IN_TEAM)
        return LLVMBuildIsNotNull(builder->ir, call_span_function(builder, "heddle_in_team", builder->word, NULL, 0),
                                  "");
    return build_is_set(builder, occasion == AWAY ? "heddle_team_is_away" : "heddle_ranks_share");
}

static void return_result(Builder *builder, LLVMValueRef call)
{
    LLVMBuildRet(builder->ir, LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind ? NULL : call);
}

/* The choice is made in a function of its own, which the optimizer inlines. */
static void divert(LLVMValueRef call, const Diversion *diversion)
{
    SCOPED_ARENA *arena = arena_new();
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    const char *name = external_callee(call);
    Builder *builder = begin_function(arena, function_of(call), arena_format(arena, "heddle.%s", name), type);
    unsigned count = LLVMCountParamTypes(type);
    LLVMValueRef *arguments = NEW_ARRAY(arena, LLVMValueRef, count + 1);
    LLVMGetParams(builder->function, arguments);
    LLVMBasicBlockRef otherwise = begin_if(builder, build_is_occasion(builder, diversion->occasion));
    return_result(builder,
                  call_span_function(builder, stand_in_for(arena, diversion, name), LLVMTypeOf(call), arguments,
                                     (int)(diversion->arguments < count ? diversion->arguments : count)));
    build_in(builder, otherwise);
    return_result(builder, LLVMBuildCall2(builder->ir, type, LLVMGetCalledValue(call), arguments, count, ""));
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, builder->function);
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("builtin"));
}

/* Such a call may have any number of arguments, and is in no hurry. */
static void divert_failure(LLVMValueRef call)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function_of(call));
    LLVMValueRef stand_in = span_function(builder, arena_format(arena, "heddle_team_%s", external_callee(call)),
                                          LLVMGetCalledFunctionType(call));
    build_before(builder, call);
    LLVMValueRef is_away = call_span_function(builder, "heddle_fails_away", builder->word, NULL, 0);
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                   LLVMBuildSelect(builder->ir, LLVMBuildIsNotNull(builder->ir, is_away, ""), stand_in,
                                   LLVMGetCalledValue(call), ""));
}

/* A kernel is reached by its descriptor alone, and of an inline function the linker may choose any unit's copy. */
static bool may_run_in_team(const Teams *teams, LLVMValueRef function)
{
    EACH (region, teams->regions)
        if (!region->obstacle && map_get(&region->all.is_reached, function))
            return true;
    return is_generated(function) || LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage ||
           LLVMGetLinkage(function) == LLVMWeakODRLinkage;
}

void divert_calls(const Teams *teams)
{
    Values calls = {0}, accesses = {0}, failures = {0}, exposures = {0};
    bool cedes = may_cede_pages(teams->program);
    EACH_FUNCTION (function, teams->program->module) {
        bool is_in_team = may_run_in_team(teams, function);
        if (is_for_device(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            continue;
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block) {
                const Diversion *diversion = diversion_of(external_callee(instruction));
                if (cedes && is_in_team && exposes_memory(teams, instruction))
                    PUSH(teams->arena, exposures, instruction);
                if (diversion && (is_in_team || diversion->occasion == WHILE_SHARING))
                    PUSH(teams->arena, calls, instruction);
                else if (is_in_team && is_synchronizing(instruction) && can_be_sent_home(instruction))
                    PUSH(teams->arena, accesses, instruction);
                else if (is_in_team && is_part_of_failure(instruction))
                    PUSH(teams->arena, failures, instruction);
            }
    }
    EACH (call, exposures)
        announce_exposure(call);
    EACH (call, calls)
        divert(call, diversion_of(external_callee(call)));
    EACH (access, accesses)
        send_home(access);
    EACH (failure, failures)
        divert_failure(failure);
}
