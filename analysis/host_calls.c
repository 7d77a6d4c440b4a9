#include "analysis/host_calls.h"

#include "analysis/flang_library.h"

#include <string.h>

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
    " toupper __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc dvmh_barrier dvmh_wtime dvtime_"
    " omp_get_max_threads omp_get_num_procs omp_get_wtick __kmpc_global_thread_num __kmpc_push_num_threads"
    " __kmpc_critical __kmpc_end_critical __kmpc_push_proc_bind"
    " dvmh_get_total_num_procs dvmh_get_num_proc_axes dvmh_get_num_procs ";

static bool find_shallow_effects(const char *name, Effects *effects)
{
    *effects = (Effects){0};
    for (int stream = 0; stream < COUNT(stream_functions); stream++)
        if (is_word_of(stream_functions[stream], name))
            effects->reads = ~ARGUMENT(stream);
    if (is_word_of(printers, name))
        effects->reads = UINT64_MAX;
    else if (is_word_of(fillers, name) || is_word_of(scanners, name))
        effects->reads = effects->writes = is_word_of(scanners, name) ? ~ARGUMENT(0) : UINT64_MAX;
    else if (strcmp(name, "fwrite") == 0 || strcmp(name, "fread") == 0)
        *effects = (Effects){
            .reads = ARGUMENT(0), .writes = name[1] == 'r', .extent = 1, .extent_factors = ARGUMENT(1) | ARGUMENT(2)};
    else if (strcmp(name, "fgets") == 0)
        *effects = (Effects){.reads = ARGUMENT(0), .writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(1)};
    else if (strcmp(name, DVMH_RUNTIME_PREFIX "split") == 0)
        effects->reads = ARGUMENT(2);
    return effects->reads || is_word_of(self_contained, name) ||
           strncmp(name, DVMH_RUNTIME_PREFIX, strlen(DVMH_RUNTIME_PREFIX)) == 0;
}

const char *constant_text(LLVMValueRef value, size_t *length)
{
    LLVMValueRef text = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value)
                            ? LLVMIsAConstantDataArray(LLVMGetInitializer(value))
                            : NULL;
    return text && LLVMIsConstantString(text) ? LLVMGetAsString(text, length) : NULL;
}

bool has_conversion(const char *format, size_t length, char conversion)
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

/* A variadic function's last fixed argument, if it is a constant string. */
static const char *constant_format(LLVMValueRef call, size_t *length)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    int fixed = (int)LLVMCountParamTypes(type);
    return fixed && LLVMIsFunctionVarArg(type) ? constant_text(operand(call, fixed - 1), length) : NULL;
}

/* The arguments that a `%n` in the call's format may store through. */
static uint64_t counted_arguments(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    size_t length = 0;
    const char *format = constant_format(call, &length);
    return !LLVMIsFunctionVarArg(type) || (format && !has_conversion(format, length, 'n'))
               ? 0
               : UINT64_MAX << LLVMCountParamTypes(type);
}

bool is_shallow_call(Program *program, LLVMValueRef call, Effects *effects)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMGetNumArgOperands(call) > MOST_TRACKED_ARGUMENTS)
        return false;
    if (is_shallow_in_flang(symbol_name(callee), effects))
        return true;
    if (find_shallow_effects(symbol_name(callee), effects)) {
        effects->writes |= counted_arguments(call);
        return true;
    }
    *effects = effects_of_call(program, call);
    if (LLVMGetIntrinsicID(callee) && effects->hazard == HAZARD_UNTRACKED_WRITE)
        return true;
    /* A search's comparison may follow pointers, and a copy of a string is written where no argument points. */
    return !effects->hazard && !(effects->allocates && effects->reads) &&
           !is_word_of(" qsort bsearch ", symbol_name(callee));
}

bool uses_own_stream(LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    int position = is_word_of(stream_functions[0], name) || is_word_of(scanners, name) ? 0
                   : is_word_of(stream_functions[1], name)                             ? 1
                   : is_word_of(" fgets ", name)                                       ? 2
                   : is_word_of(" fread fwrite ", name)                                ? 3
                                                                                       : -1;
    if (position < 0 || position >= (int)LLVMGetNumArgOperands(call))
        return false;
    LLVMValueRef stream = operand(call, position);
    return opcode(stream) != LLVMLoad || !is_word_of(" stdout stderr ", symbol_name(operand(stream, 0)));
}

bool reads_only_strings(LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    if (is_word_of(" printf fprintf __printf_chk __fprintf_chk ", name)) {
        size_t length = 0;
        const char *format = constant_format(call, &length);
        return format && !memmem(format, length, "ls", 2) && !has_conversion(format, length, 'S');
    }
    return is_word_of(printers, name) || is_word_of(" fputs strlen strcmp strchr strrchr strstr ", name);
}
