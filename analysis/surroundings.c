#include "analysis/surroundings.h"

#include "analysis/flang_library.h"
#include "analysis/host_calls.h"
#include "analysis/sources.h"

#include <string.h>
#include <sys/mman.h>

/* They end a span, but leave nothing running. */
static const char harmless_others[] =
    " exit _exit _Exit abort atexit __cxa_atexit __assert_fail realloc free strdup strndup qsort bsearch"
    " setjmp _setjmp longjmp strerror vprintf vfprintf vsnprintf read write open close localtime strftime ctime "
    "system ";
static const char hidden_readers[] =
    " signal __sysv_signal sigaction sigset setbuf setvbuf setbuffer fmemopen open_memstream fopencookie"
    " shmat aio_read aio_write register_printf_specifier mmap mmap64 _FortranASignal ";
static const char errno_readers[] = " __errno_location perror ";
static const char exception_tests[] = " fetestexcept fegetexceptflag fegetenv feholdexcept _FortranAfetestexcept ";

/* Whether the call cannot let anything read the program's memory behind its back. */
static bool hides_nothing(const char *name, LLVMValueRef call)
{
    int64_t flags;
    if (!callee_of(call) || LLVMGetNumArgOperands(call) < 2)
        return false;
    if (strncmp(name, "mmap", 4) == 0)
        return LLVMGetNumArgOperands(call) > 3 && is_integer_constant(operand(call, 3), &flags) &&
               !(flags & MAP_SHARED);
    return strncmp(name, "set", 3) == 0 && LLVMIsNull(operand(call, 1));
}

/* A handler that only stores constants, as to a flag, can run at any moment. */
static bool is_plain_handler(LLVMValueRef handler)
{
    if (!LLVMIsAFunction(handler))
        return LLVMIsAConstant(handler) && !LLVMIsAGlobalValue(handler);
    EACH_BLOCK (block, handler)
        EACH_INSTRUCTION (instruction, block) {
            bool is_access = opcode(instruction) == LLVMLoad || opcode(instruction) == LLVMStore;
            bool is_harmless =
                is_access && (LLVMIsAAllocaInst(accessed_pointer(instruction)) || LLVMGetVolatile(instruction));
            if (bridge_touches_memory(instruction) && !is_harmless && !is_annotation(instruction))
                return false;
        }
    return has_known_body(handler);
}

/* OpenMP's threads work only within a parallel region, before which a span ends. Tasks may outlast their code. */
static bool is_confined_to_regions(const char *name)
{
    return (strncmp(name, "__kmpc_", strlen("__kmpc_")) == 0 || strncmp(name, "omp_", strlen("omp_")) == 0) &&
           !strstr(name, "task") && !strstr(name, "target");
}

static void survey_declaration(Program *program, LLVMValueRef function, Surroundings *surroundings)
{
    const char *name = symbol_name(function);
    surroundings->reads_errno |= is_word_of(errno_readers, name);
    surroundings->tests_exceptions |= is_word_of(exception_tests, name);
    surroundings->has_epilogue |= strstr(name, "atexit") != NULL;
    EACH_USER (user, function) {
        bool is_direct = callee_of(user) == function;
        surroundings->is_closed &= is_word_of(harmless_others, name) || is_confined_to_regions(name) ||
                                   is_flang_function(name) ||
                                   (is_direct && is_shallow_call(program, user, &(Effects){0}));
        bool sets_plain_handler = is_direct && strstr(name, "signal") && LLVMGetNumArgOperands(user) == 2 &&
                                  is_plain_handler(operand(user, 1));
        if (is_word_of(hidden_readers, name) && !sets_plain_handler && !(is_direct && hides_nothing(name, user)))
            surroundings->hidden_access = arena_format(program->arena, "%s", name);
    }
}

Surroundings survey_surroundings(Program *program, Options options)
{
    LLVMValueRef entry = LLVMGetNamedFunction(program->module, "main");
    Surroundings surroundings = {options.device, options.is_cluster, options.device || options.is_cluster,
                                 options.hoisting, .is_closed = entry && !LLVMIsDeclaration(entry)};
    if (!surroundings.has_spans)
        return surroundings;
    EACH_FUNCTION (function, program->module) {
        if (!LLVMIsDeclaration(function))
            surroundings.is_closed &= function == entry || is_internal(function) ||
                                      LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage;
        else if (LLVMGetFirstUse(function) && !LLVMGetIntrinsicID(function) && !is_generated(function))
            survey_declaration(program, function, &surroundings);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global; global = LLVMGetNextGlobal(global)) {
        size_t length;
        const char *text = constant_text(global, &length);
        surroundings.reads_errno |= text && has_conversion(text, length, 'm');
    }
    surroundings.reads_errno |= !surroundings.is_closed;
    surroundings.hoisting = surroundings.hidden_access ? HOIST_NOWHERE : options.hoisting;
    surroundings.has_epilogue |=
        !surroundings.is_closed || LLVMGetFirstUse(entry) || LLVMGetNamedGlobal(program->module, "llvm.global_dtors");
    return surroundings;
}
