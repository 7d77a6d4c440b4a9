#include "analysis/effects.h"

#include "analysis/flang_library.h"

#include <string.h>

/* Lists of names have a space on both sides of each. */
static const char pure_mathematics[] = " ceil copysign creal cimag conj fabs floor fmax fmin nearbyint rint round "
                                       "roundeven trunc cproj isnan isinf finite __fpclassify ";
static const char mathematics_with_errno[] =
    " acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 exp10 expm1 fdim fma fmod hypot ilogb"
    " ldexp llrint llround log log10 log1p log2 logb lrint lround nextafter pow remainder scalbn sin sinh sqrt tan"
    " tanh tgamma j0 j1 jn y0 y1 yn cabs carg cacos casin catan ccos ccosh cexp clog cpow csin csinh csqrt ctan"
    " ctanh cacosh casinh catanh nexttoward scalbln ";
static const char pure_functions[] = " abs labs llabs div ldiv lldiv imaxabs imaxdiv ffs ffsl ffsll htonl htons ntohl "
                                     "ntohs __mulsc3 __muldc3 __mulxc3 __divsc3 __divdc3 __divxc3 ";
static const char extensions[] = " j0 j1 jn y0 y1 yn exp10 ffs ffsll sincos finite roundeven htonl htons ntohl ntohs"
                                 " rand_r lgamma_r bcmp bzero stpcpy ";
static const char string_readers[] = " strlen strnlen strcmp strncmp strchr strrchr strstr strspn strcspn strpbrk"
                                     " wcslen wcscmp wcsncmp wcschr wcsrchr wcsstr ";
static const char string_writers[] = " strcpy stpcpy strcat strncat strncpy wcscpy wcscat wcsncpy ";
static const char locale_tables[] = " __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc ";
static const char thread_state[] = " __errno_location __h_errno_location pthread_self omp_get_thread_num gettid ";
static const char input_and_output[] =
    " printf fprintf vprintf vfprintf dprintf puts fputs putc fputc putchar fwrite fflush perror scanf fscanf getc"
    " fgetc getchar fgets getline fread ungetc fopen fopen64 freopen fclose fseek ftell rewind feof ferror read"
    " write open close pread pwrite remove rename system __printf_chk __fprintf_chk __vfprintf_chk __isoc99_scanf"
    " fdopen setvbuf fseeko ftello lseek fsync unlink mkdir tmpfile popen pclose getdelim putc_unlocked getc_unlocked"
    " putchar_unlocked getchar_unlocked wprintf fwprintf send recv __fread_chk __isoc99_fscanf __isoc23_scanf "
    "__isoc23_fscanf __overflow __uflow ";

static const struct {
    const char *name;
    Effects effects;
} particular[] = {
    {"memcpy",
     {.reads = ARGUMENT(1), .writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(2), .writes_all = true}},
    {"memmove",
     {.reads = ARGUMENT(1), .writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(2), .writes_all = true}},
    {"memset", {.writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(2), .writes_all = true}},
    {"memcmp", {.reads = ARGUMENT(0) | ARGUMENT(1), .extent = 1, .extent_factors = ARGUMENT(2)}},
    {"memchr", {.reads = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(2)}},
    {"frexp", {.writes = ARGUMENT(1), .extent = sizeof(int), .writes_all = true}},
    {"frexpf", {.writes = ARGUMENT(1), .extent = sizeof(int), .writes_all = true}},
    {"modf", {.writes = ARGUMENT(1), .extent = sizeof(double), .writes_all = true}},
    {"modff", {.writes = ARGUMENT(1), .extent = sizeof(float), .writes_all = true}},
    {"sincos", {.writes = ARGUMENT(1) | ARGUMENT(2), .extent = sizeof(double), .writes_all = true, .sets_errno = true}},
    {"sincosf", {.writes = ARGUMENT(1) | ARGUMENT(2), .extent = sizeof(float), .writes_all = true, .sets_errno = true}},
    {"qsort", {.reads = ARGUMENT(0), .writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(1) | ARGUMENT(2)}},
    {"bsearch", {.reads = ARGUMENT(0) | ARGUMENT(1)}},
    {"bcmp", {.reads = ARGUMENT(0) | ARGUMENT(1), .extent = 1, .extent_factors = ARGUMENT(2)}},
    {"bzero", {.writes = ARGUMENT(0), .extent = 1, .extent_factors = ARGUMENT(1), .writes_all = true}},
    {"frexpl", {.writes = ARGUMENT(1), .extent = sizeof(int), .writes_all = true}},
    {"remquo", {.writes = ARGUMENT(2), .extent = sizeof(int), .sets_errno = true}},
    {"lgamma_r", {.writes = ARGUMENT(1), .extent = sizeof(int), .writes_all = true, .sets_errno = true}},
    {"rand_r", {.reads = ARGUMENT(0), .writes = ARGUMENT(0), .extent = sizeof(unsigned), .writes_all = true}},
    {"strdup", {.reads = ARGUMENT(0), .allocates = true, .sets_errno = true}},
    {"strndup", {.reads = ARGUMENT(0), .allocates = true, .sets_errno = true}},
    {"malloc", {.allocates = true, .sets_errno = true}},
    {"calloc", {.allocates = true, .sets_errno = true}},
    {"aligned_alloc", {.allocates = true, .sets_errno = true}},
    {"free", {.frees = true}},
};

static bool is_listed(const char *list, const char *name, size_t length)
{
    for (const char *word = list + 1; *word; word = strchr(word, ' ') + 1)
        if (strncmp(word, name, length) == 0 && word[length] == ' ')
            return true;
    return false;
}

bool is_word_of(const char *list, const char *name)
{
    return is_listed(list, name, strlen(name));
}

/* Also matches the `float` and `long double` forms. */
static bool is_listed_in_any_precision(const char *list, const char *name, size_t length)
{
    bool has_suffix = length > 1 && (name[length - 1] == 'f' || name[length - 1] == 'l');
    return is_listed(list, name, length) || (has_suffix && is_listed(list, name, length - 1));
}

static bool is_stream_operation(const char *name)
{
    return strncmp(name, "_ZNSo", 5) == 0 || strncmp(name, "_ZNSi", 5) == 0 ||
           (strncmp(name, "_ZSt", 4) == 0 && (strstr(name, "basic_ostream") || strstr(name, "basic_istream")));
}

bool library_effects(const char *name, Effects *effects)
{
    size_t length = strlen(name);
    for (int i = 0; i < COUNT(particular); i++)
        if (strcmp(particular[i].name, name) == 0) {
            *effects = particular[i].effects;
            return true;
        }
    if (is_listed_in_any_precision(pure_mathematics, name, length) || is_listed(pure_functions, name, length))
        *effects = (Effects){0};
    else if (is_listed_in_any_precision(mathematics_with_errno, name, length))
        *effects = (Effects){.sets_errno = true};
    else if (is_listed(string_readers, name, length))
        *effects = (Effects){.reads = ARGUMENT(0) | ARGUMENT(1)};
    else if (is_listed(string_writers, name, length))
        *effects = (Effects){.reads = ARGUMENT(0) | ARGUMENT(1), .writes = ARGUMENT(0)};
    else if (is_listed(thread_state, name, length))
        *effects = (Effects){.hazard = HAZARD_UNSAFE, .culprit = name};
    else if (is_locale_table(name))
        *effects = (Effects){.hazard = HAZARD_UNTRACKED_WRITE, .culprit = "a thread-local variable"};
    else if (is_listed(input_and_output, name, length) || is_stream_operation(name))
        *effects = (Effects){.hazard = HAZARD_IO, .culprit = name};
    else
        return flang_effects(name, effects);
    return true;
}

bool is_library_extension(const char *name)
{
    return is_listed_in_any_precision(extensions, name, strlen(name));
}

bool is_locale_table(const char *name)
{
    return is_listed(locale_tables, name, strlen(name));
}

bool is_system_file(const char *file)
{
    static const char *const folders[] = {"/usr/include/", "/usr/local/include/", "/usr/lib", "/usr/bin/", "/lib/"};
    for (int i = 0; i < COUNT(folders); i++)
        if (strncmp(file, folders[i], strlen(folders[i])) == 0)
            return true;
    return false;
}
