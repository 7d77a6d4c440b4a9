/* A translation unit as a tree of plain records, with byte offsets into one of its files. */
#ifndef HEDDLE_REWRITE_LOOPS_TREE_H
#define HEDDLE_REWRITE_LOOPS_TREE_H

#include "rewrite/syntax/tokens.h"
#include "rewrite/syntax/units.h"

#include <json-c/json.h>

enum { DEEPEST_SYNTAX = 400 };

typedef struct Syntax Syntax;
typedef LIST(Syntax *) Nodes;

/* Whatever the program declares: a variable, a function, a member, a type or a constant. */
typedef struct {
    const char *name;
    CXCursor cursor;
    Syntax *declaration;  /* its definition if there is one; NULL if that is in a system header */
    Nodes uses;           /* in the order of the source */
    bool is_automatic;    /* a parameter, or a local variable that is not static */
    bool escapes;         /* its address is taken, or it may be read or written in ways that the tree does not show */
    bool has_unseen_uses; /* a pragma, an attribute, or code that the preprocessor drops, names it */
    bool is_assigned;     /* it, or a part of it, is changed after its declaration */
} Entity;

typedef LIST(Entity *) Entities;

struct Syntax {
    CXCursor cursor;
    enum CXCursorKind kind;
    CXType type; /* canonical */
    Syntax *parent;
    Nodes children;
    int place;        /* among the parent's children */
    Syntax *next;     /* in the order of the source, parents first */
    int order, last;  /* its number in that order, and that of its last descendant */
    int begin, end;   /* with all of a macro call that it starts or ends in; -1 in another file */
    Entity *entity;   /* what it declares or names */
    int name_at;      /* where that name is written in the file; -1 if a macro's definition has it */
    bool is_too_deep; /* of a declaration at file scope: parts of it are missing */
};

#define EACH_NODE(node, root) \
    for (Syntax *node = (Syntax *)(root); node && node->order <= (root)->last; node = node->next)

typedef struct {
    Arena *arena;
    CXTranslationUnit unit;
    CXFile clang_file;
    const Source *source;
    EditedFile file; /* without edits */
    const Text *text;
    const char *shown_name;
    bool is_cpp;
    bool shows_all_uses; /* of what is static: the file is no header, and no part of it is too deep */
    Syntax *root;
    LIST(Span) macro_calls;
    json_object *macros; /* name -> the words of its definitions */
    json_object *names;  /* every word that is taken */
    const char *first_error;
} Tree;

/* The tree of `source`, with offsets into the file at the real path `path`, or into the source itself if that is NULL.
 * It is NULL unless the source is C or C++ and includes the file. It lasts as long as the arena. */
Tree *read_file_tree(Arena *arena, const Source *source, const char *path);

/* The rest is in macros.c. */

/* Notes a macro's definition or call. */
void read_macro(Tree *tree, CXCursor cursor);

bool is_macro(const Tree *tree, const char *name);

/* The outermost macro call that holds the byte at `offset`, or NULL. */
const Span *macro_call_at(const Tree *tree, int offset);

/* The words and operators in the span, and in the definitions of the macros that it may call. */
Strings expanded_words(const Tree *tree, Span span);

#endif
