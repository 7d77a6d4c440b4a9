/* What the conditions and clauses of a plan may use. Addresses and sizes are exact as `double`s, which cannot overflow.
 */
#include "rewrite/annotation/lines.h"

#include <string.h>

/* The macro of the same name keeps a header and its includer from both declaring it. In C++, Clang takes
 * a name before `<` for that of the first type. */
#define EXTREME(name, built_in, takes_new, start)                                                              \
    {"heddle_" name, "#if !defined heddle_" name " && __FINITE_MATH_ONLY__\n"                                  \
                     "#define heddle_" name " " built_in "\n"                                                  \
                     "#elif !defined heddle_" name "\n"                                                        \
                     "/* Unlike OpenMP's `" built_in "`, it treats infinities and NaNs as the loop does. */\n" \
                     "#define heddle_" name " heddle_" name "\n"                                               \
                     "#pragma omp declare reduction(heddle_" name " : float, double, long double : \\\n"       \
                     "\tomp_out = " takes_new " ? omp_in : omp_out) \\\n"                                      \
                     "\tinitializer(omp_priv = " start ")\n"                                                   \
                     "#endif\n"}

/* A tab stands for one step of indentation. Each comes before those that it needs. */
static const struct {
    const char *name, *text;
} definitions[] = {
    EXTREME("min", "min", "omp_out > omp_in", "__builtin_inff()"),
    EXTREME("max", "max", "omp_in > omp_out", "-__builtin_inff()"),
    EXTREME("fmin", "min", "omp_out > omp_in || omp_out != omp_out", "__builtin_nanf(\"\")"),
    EXTREME("fmax", "max", "omp_in > omp_out || omp_out != omp_out", "__builtin_nanf(\"\")"),
    {"HEDDLE_ROWS",
     "#ifndef HEDDLE_ROWS\n"
     "/* The elements from first up to end: of the rows from p[first_row] up to p[end_row], and of p itself. */\n"
     "#define HEDDLE_ROWS(p, first_row, end_row, first, end) \\\n"
     "\t(p) + (first_row), (long)(end_row) - (first_row), (double)(first) * sizeof **(p), (double)(end) * sizeof "
     "**(p)\n"
     "#define HEDDLE_ROW(p, first, end) 0, 1, HEDDLE_AT(p, first), HEDDLE_AT(p, end)\n"
     "#define HEDDLE_NO_ROWS 0, 0, 0, 0\n"
     "static __inline__ double heddle_row(const void *table, long i)\n"
     "{\n"
     "\tunsigned long address = 0;\n"
     "\tif (table)\n"
     "\t\t__builtin_memcpy(&address, (const char *)table + i * (long)sizeof address, sizeof address);\n"
     "\treturn (double)address;\n"
     "}\n"
     "/* Whether the rows of a overlap neither each other nor those of b. It says no unless their addresses rise. */\n"
     "static __inline__ __attribute__((unused)) int heddle_rows_apart(\n"
     "\tconst void *a, long a_count, double a_first, double a_end,\n"
     "\tconst void *b, long b_count, double b_first, double b_end)\n"
     "{\n"
     "\tdouble a_top = -1e300, top = -1e300;\n"
     "\tlong i = 0, k = 0;\n"
     "\twhile (i < a_count || k < b_count) {\n"
     "\t\tint in_a = k >= b_count || (i < a_count && heddle_row(a, i) + a_first < heddle_row(b, k) + b_first);\n"
     "\t\tdouble row = in_a ? heddle_row(a, i++) : heddle_row(b, k++);\n"
     "\t\tif (in_a ? row + a_first < top : row + b_first < a_top)\n"
     "\t\t\treturn 0;\n"
     "\t\trow += in_a ? a_end : b_end;\n"
     "\t\ttop = row > top ? row : top;\n"
     "\t\ta_top = in_a ? top : a_top;\n"
     "\t}\n"
     "\treturn 1;\n"
     "}\n"
     "#endif\n"},
    {"HEDDLE_APART",
     "/* Whether the elements from a[a_first] up to a[a_end] and from b[b_first] up to b[b_end] do not overlap. */\n"
     "#define HEDDLE_APART(a, a_first, a_end, b, b_first, b_end) \\\n"
     "\t(HEDDLE_AT(a, a_end) <= HEDDLE_AT(b, b_first) || HEDDLE_AT(b, b_end) <= HEDDLE_AT(a, a_first))\n"},
    {"HEDDLE_AT", "#define HEDDLE_AT(p, i) ((double)(unsigned long)(p) + (double)(i) * (double)sizeof *(p))\n"},
    {"HEDDLE_MIN", "#define HEDDLE_MIN(a, b) ((a) < (b) ? (a) : (b))\n"},
    {"HEDDLE_MAX", "#define HEDDLE_MAX(a, b) ((a) > (b) ? (a) : (b))\n"},
    {"HEDDLE_FLOOR", "/* The quotient, rounded down. */\n"
                     "#define HEDDLE_FLOOR(a, b) ((long)(a) / (long)(b) - ((long)(a) % (long)(b) < 0))\n"},
    {"HEDDLE_FITS", "/* Whether a long can hold the value. */\n"
                    "#define HEDDLE_FITS(x) ((x) > -9e18 && (x) < 9e18)\n"},
};

/* Whether an earlier run has defined it. */
static bool defines(Arena *arena, const Text *text, const char *name)
{
    EACH (directive, text->directives)
        if (is_directive(text, directive, arena_format(arena, "define %s ", name)))
            return true;
    return false;
}

static const char *indented(Arena *arena, const char *text, const char *step)
{
    for (const char *tab = strrchr(text, '\t'); tab && *step != '\t'; tab = strrchr(text, '\t'))
        text = arena_format(arena, "%.*s%s%s", (int)(tab - text), text, step, tab + 1);
    return text;
}

void add_definitions(Arena *arena, const Text *text)
{
    EditedFile *file = text->file;
    const char *all = "";
    for (int i = 0; i < COUNT(definitions); i++) {
        bool is_used = strstr(all, definitions[i].name);
        EACH (edit, file->edits)
            is_used = is_used || strstr(edit.text, definitions[i].name);
        if (is_used && !defines(arena, text, definitions[i].name))
            all = arena_format(arena, "%s%s", definitions[i].text, all);
    }
    if (!*all)
        return;
    all = indented(arena, all, indentation_step(arena, file));
    /* The definitions go before any directive for the declaration that follows. */
    size_t offset = (size_t)offset_after_includes(text);
    EditedFile later = *file;
    file->edits.count = file->edits.capacity = 0;
    add_edit(arena, file, offset, offset,
             arena_format(arena, offset > line_start(file, text->tokens.items[0].begin) ? "\n%s" : "%s\n", all));
    EACH (edit, later.edits)
        add_edit(arena, file, edit.begin, edit.end, edit.text);
}
