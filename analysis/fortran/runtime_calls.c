#include "analysis/fortran/runtime_calls.h"

#include <string.h>

#define ARGUMENT(index) (UINT64_C(1) << (index))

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
