/* The user's declarations and statements in all sources of a call, as one tree with parents. */
#ifndef HEDDLE_REWRITE_ANNOTATION_TREE_H
#define HEDDLE_REWRITE_ANNOTATION_TREE_H

#include "rewrite/syntax/tokens.h"
#include "rewrite/syntax/units.h"
#include "toolchain/system/report.h"

typedef struct Node Node;
typedef LIST(Node *) Nodes;

/* A variable or a function, under all its declarations. */
typedef struct {
    const char *name;
    CXCursor cursor;
    Nodes declarations, uses;
} Entity;

typedef LIST(Entity *) Entities;

/* A guarded loop stands twice in the result: as it is with its directives, and as a copy for when the guard fails. */
typedef enum { IN_PLACE, IN_COPY, VERSIONS } Version;

/* The lines that go around a statement, outermost first and last. */
typedef struct {
    Strings before, after;
    bool needs_braces;
} Lines;

/* Parentheses and implicit conversions have no nodes of their own. */
struct Node {
    CXCursor cursor;
    enum CXCursorKind kind;
    Node *parent;
    Nodes children;
    Text *text;
    int begin; /* for what comes from a macro, that of the macro's name */
    bool is_parenthesized, is_converted;
    Entity *entity; /* that it declares, names or calls */
    Lines lines[VERSIONS];
    struct Choice *choice; /* of a loop that gets a directive */
};

typedef struct {
    Arena *arena;
    EditedFiles files;
    LIST(Text *) texts;
    Nodes units;
    Nodes functions; /* that are defined; of those that a header gives to several units, only the first */
    Entities entities;
    json_object *macros; /* see macros.h */
    bool is_whole;       /* every source is wanted, and one has `main` */
} Tree;

/* Parses the sources, or ends the process. */
Tree *read_tree(Arena *arena, Sources sources);

/* The node and all below it, parents first. */
Nodes nodes_in(Arena *arena, Node *node);
bool is_inside(const Node *node, const Node *outer);
bool is_loop(const Node *node);
bool is_cpp(const Node *node);
Node *function_around(Node *node);

/* The statement before (-1) or after (1) one in a block, or NULL. */
Node *neighbour(const Node *node, int side);

/* The variable that `name` means just before the node, or NULL. */
Entity *look_up(Arena *arena, const Node *node, const char *name);

bool has_entity(const Entities *entities, const Entity *entity);
void add_entity(Arena *arena, Entities *entities, Entity *entity);
const char *names_of(Arena *arena, Entities entities);

#endif
