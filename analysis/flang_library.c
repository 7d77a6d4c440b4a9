#include "analysis/flang_library.h"

#include <ctype.h>
#include <string.h>

/* The starts of names, after the prefix. */
static const char *const pure[] = {"ModReal",     "ModuloReal", "Exponent",  "Fraction",        "Nearest",
                                   "Scale",       "Spacing",    "RRSpacing", "ErfcScaled",      "FPow",
                                   "SetExponent", "cpow",       "zpow",      "SelectedIntKind", "SelectedRealKind"};

/* Lists of names have a space on both sides of each. These read characters or descriptors, and follow no pointer. */
static const char readers[] =
    " CharacterCompareScalar1 LenTrim1 IsContiguous IsContiguousUpTo Size SizeDim LboundDim PointerIsAssociatedWith ";
static const char self_contained[] =
    " ioBeginExternalListOutput ioBeginExternalListInput ioBeginUnformattedOutput ioBeginUnformattedInput ioBeginFlush"
    " ioOutputInteger8 ioOutputInteger16 ioOutputInteger32 ioOutputInteger64 ioOutputReal32 ioOutputReal64"
    " ioOutputComplex32 ioOutputComplex64 ioOutputLogical ioEnableHandlers ioEndIoStatement Flush CpuTime"
    " SystemClockCount SystemClockCountRate SystemClockCountMax ArgumentCount ProgramEndStatement ";

static const struct {
    const char *names;
    Effects effects;
} transfers[] = {
    {" ioBeginExternalFormattedOutput ioBeginExternalFormattedInput ",
     {.reads = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(1)}},
    {" ioOutputAscii ioSetAdvance ", {.reads = ARGUMENT(1), .extent = 1, .extent_factors = ARGUMENT(2)}},
    {" ioInputAscii ioInputInteger ",
     {.reads = ARGUMENT(1), .writes = ARGUMENT(1), .extent = 1, .extent_factors = ARGUMENT(2)}},
    {" ioInputReal32 ", {.reads = ARGUMENT(1), .writes = ARGUMENT(1), .extent = sizeof(float)}},
    {" ioInputReal64 ", {.reads = ARGUMENT(1), .writes = ARGUMENT(1), .extent = sizeof(double)}},
};

bool is_flang_function(const char *name)
{
    return strncmp(name, FLANG_PREFIX, strlen(FLANG_PREFIX)) == 0;
}

bool flang_effects(const char *name, Effects *effects)
{
    if (!is_flang_function(name))
        return false;
    const char *rest = name + strlen(FLANG_PREFIX);
    bool is_pure = false;
    for (int i = 0; i < COUNT(pure); i++)
        is_pure |= strncmp(rest, pure[i], strlen(pure[i])) == 0;
    if (is_pure)
        *effects = (Effects){0};
    else if (is_word_of(readers, rest))
        *effects = (Effects){.reads = ARGUMENT(0) | ARGUMENT(1)};
    else if (strncmp(rest, "io", 2) == 0 || is_word_of(" Flush PauseStatement PauseStatementText ", rest))
        *effects = (Effects){.hazard = HAZARD_IO, .culprit = name};
    else
        return false;
    return true;
}

bool is_shallow_in_flang(const char *name, Effects *effects)
{
    if (!is_flang_function(name))
        return false;
    const char *rest = name + strlen(FLANG_PREFIX);
    for (int i = 0; i < COUNT(transfers); i++)
        if (is_word_of(transfers[i].names, rest)) {
            *effects = transfers[i].effects;
            return true;
        }
    *effects = (Effects){0};
    return is_word_of(self_contained, rest);
}

/* `RandomNumber` is `random_number`, and `Norm2_8` is `norm2`. */
static const char *in_words(Arena *arena, const char *name)
{
    char *words = arena_allocate(arena, (2 * strlen(name)) + 1), *end = words;
    for (; *name && *name != '_'; name++) {
        if (isupper((unsigned char)*name) && end != words)
            *end++ = '_';
        *end++ = (char)tolower((unsigned char)*name);
    }
    return words;
}

const char *fortran_name_of(Arena *arena, const char *symbol)
{
    /* By the start of the name, and a part of the rest. */
    static const char *const statements[][3] = {{"ioBegin", "Output", "write"},
                                                {"ioBegin", "Input", "read"},
                                                {"ioBegin", "Open", "open"},
                                                {"ioBegin", "Inquire", "inquire"},
                                                {"", "Deallocate", "deallocate"},
                                                {"", "Allocate", "allocate"},
                                                {"AllocatableSet", "", "allocate"},
                                                {"PointerSet", "", "allocate"},
                                                {"Assign", "", "="},
                                                {"PointerAssociate", "", "=>"},
                                                {"fetestexcept", "", "ieee_get_flag"},
                                                {"feenableexcept", "", "ieee_set_halting_mode"},
                                                {"SetUnderflowMode", "", "ieee_set_underflow_mode"},
                                                {"Stop", "", "stop"}};
    if (strcmp(symbol, "llvm.set.rounding") == 0)
        return "ieee_set_rounding_mode";
    if (strncmp(symbol, "_Q", 2) == 0) {
        /* Capitals part the scopes of a name. */
        const char *last = symbol + strlen(symbol);
        while (!isupper((unsigned char)last[-1]))
            last--;
        return last;
    }
    if (!is_flang_function(symbol))
        return NULL;
    const char *rest = symbol + strlen(FLANG_PREFIX);
    for (int i = 0; i < COUNT(statements); i++)
        if (strncmp(rest, statements[i][0], strlen(statements[i][0])) == 0 && strstr(rest, statements[i][1]))
            return statements[i][2];
    return in_words(arena, strncmp(rest, "ioBegin", strlen("ioBegin")) == 0 ? rest + strlen("ioBegin") : rest);
}

bool continues_statement(LLVMValueRef instruction)
{
    const char *name = callee_of(instruction) ? symbol_name(callee_of(instruction)) : "";
    return strncmp(name, FLANG_PREFIX "io", strlen(FLANG_PREFIX "io")) == 0 && !strstr(name, "ioBegin");
}
