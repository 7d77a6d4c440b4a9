#include "analysis/host_calls.h"

#include "analysis/sources.h"

#include <string.h>
#include <sys/mman.h>

#define ARGUMENT(index) (UINT64_C(1) << (index))

/* Lists of names have a space on both sides of each. These are by the position of their stream. */
static const char *const stream_functions[] = {
    " fprintf __fprintf_chk fflush getc fgetc fclose fseek ftell fseeko ftello rewind feof ferror ",
    " fputs putc fputc ungetc ",
};
static const char printers[] =
    " printf __printf_chk puts putchar getchar perror fopen fopen64 remove rename atoi atol atoll atof getenv ";
static const char fillers[] =
    " sprintf snprintf __sprintf_chk __snprintf_chk scanf sscanf __isoc99_scanf __isoc99_sscanf __isoc23_scanf"
    " __isoc23_sscanf strtod strtof strtol strtoul strtoll strtoull __isoc23_strtol __isoc23_strtoul time "
    "clock_gettime gettimeofday"
    " getrusage times posix_memalign ";
static const char scanners[] = " fscanf __isoc99_fscanf __isoc23_fscanf ";
static const char self_contained[] =
    " rand srand random srandom drand48 srand48 lrand48 clock difftime omp_get_wtime sleep usleep tolower"
    " toupper __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc ";
/* They end a span, but leave nothing running. */
static const char harmless_others[] =
    " exit _exit _Exit abort atexit __cxa_atexit __assert_fail realloc free strdup strndup qsort bsearch"
    " setjmp _setjmp longjmp strerror vprintf vfprintf vsnprintf read write open close localtime strftime ctime "
    "system ";
static const char hidden_readers[] =
    " signal __sysv_signal sigaction sigset setbuf setvbuf setbuffer fmemopen open_memstream fopencookie"
    " shmat aio_read aio_write register_printf_specifier mmap mmap64 ";
static const char errno_readers[] = " __errno_location perror ";
static const char exception_tests[] = " fetestexcept fegetexceptflag fegetenv feholdexcept ";

static bool is_in(const char *list, const char *name)
{
    return is_listed(list, name, strlen(name));
}

static bool find_shallow_effects(const char *name, Effects *effects)
{
    *effects = (Effects){0};
    for (int stream = 0; stream < COUNT(stream_functions); stream++)
        if (is_in(stream_functions[stream], name))
            effects->reads = ~ARGUMENT(stream);
    if (is_in(printers, name))
        effects->reads = UINT64_MAX;
    else if (is_in(fillers, name) || is_in(scanners, name))
        effects->reads = effects->writes = is_in(scanners, name) ? ~ARGUMENT(0) : UINT64_MAX;
    else if (strcmp(name, "fwrite") == 0 || strcmp(name, "fread") == 0)
        *effects = (Effects){
            .reads = ARGUMENT(0), .writes = name[1] == 'r', .extent = 1, .extent_factors = ARGUMENT(1) | ARGUMENT(2)};
    else if (strcmp(name, "fgets") == 0)
        *effects = (Effects){.reads = ARGUMENT(0), .writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(1)};
    return effects->reads || is_in(self_contained, name);
}

static const char *constant_text(LLVMValueRef value, size_t *length)
{
    LLVMValueRef text = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value)
                            ? LLVMIsAConstantDataArray(LLVMGetInitializer(value))
                            : NULL;
    return text && LLVMIsConstantString(text) ? LLVMGetAsString(text, length) : NULL;
}

static bool has_conversion(const char *format, size_t length, char conversion)
{
    for (size_t i = 0; i < length; i++) {
        if (format[i] != '%')
            continue;
        while (++i < length && format[i] && strchr("0123456789$#+- '.*hljztLq", format[i]))
            continue;
        if (i < length && format[i] == conversion)
            return true;
    }
    return false;
}

/* The arguments that a `%n` in the call's format may store through. */
static uint64_t counted_arguments(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    unsigned fixed = LLVMCountParamTypes(type);
    size_t length;
    const char *format =
        fixed && LLVMIsFunctionVarArg(type) ? constant_text(operand(call, (int)fixed - 1), &length) : NULL;
    return !LLVMIsFunctionVarArg(type) || (format && !has_conversion(format, length, 'n')) ? 0 : UINT64_MAX << fixed;
}

bool is_shallow_call(Program *program, LLVMValueRef call, Effects *effects)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMGetNumArgOperands(call) > 64)
        return false;
    if (find_shallow_effects(symbol_name(callee), effects)) {
        effects->writes |= counted_arguments(call);
        return true;
    }
    *effects = effects_of_call(program, call);
    if (LLVMGetIntrinsicID(callee) && effects->hazard == HAZARD_UNTRACKED_WRITE)
        return true;
    /* A search's comparison may follow pointers, and a copy of a string is written where no argument points. */
    return !effects->hazard && !(effects->allocates && effects->reads) &&
           !is_in(" qsort bsearch ", symbol_name(callee));
}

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

static void survey_declaration(Program *program, LLVMValueRef function, Surroundings *surroundings)
{
    const char *name = symbol_name(function);
    surroundings->reads_errno |= is_in(errno_readers, name);
    surroundings->tests_exceptions |= is_in(exception_tests, name);
    EACH_USER (user, function) {
        bool is_direct = callee_of(user) == function;
        surroundings->is_closed &=
            is_in(harmless_others, name) || (is_direct && is_shallow_call(program, user, &(Effects){0}));
        bool sets_plain_handler = is_direct && strstr(name, "signal") && LLVMGetNumArgOperands(user) == 2 &&
                                  is_plain_handler(operand(user, 1));
        if (is_in(hidden_readers, name) && !sets_plain_handler && !(is_direct && hides_nothing(name, user)))
            surroundings->hidden_access = arena_format(program->arena, "%s", name);
    }
}

Surroundings survey_surroundings(Program *program, DeviceKind device, Hoisting hoisting)
{
    LLVMValueRef entry = LLVMGetNamedFunction(program->module, "main");
    Surroundings surroundings = {device, hoisting, .is_closed = entry && !LLVMIsDeclaration(entry)};
    if (!device)
        return surroundings;
    EACH_FUNCTION (function, program->module) {
        if (!LLVMIsDeclaration(function))
            surroundings.is_closed &= function == entry || is_internal(function) ||
                                      LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage;
        else if (LLVMGetFirstUse(function) && !LLVMGetIntrinsicID(function))
            survey_declaration(program, function, &surroundings);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global; global = LLVMGetNextGlobal(global)) {
        size_t length;
        const char *text = constant_text(global, &length);
        surroundings.reads_errno |= text && has_conversion(text, length, 'm');
    }
    surroundings.reads_errno |= !surroundings.is_closed;
    surroundings.hoisting = surroundings.hidden_access ? HOIST_NOWHERE : hoisting;
    return surroundings;
}
