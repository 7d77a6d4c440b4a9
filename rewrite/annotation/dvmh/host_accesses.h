/* What sequential code does with memory that a device may hold too. */
#ifndef HEDDLE_REWRITE_ANNOTATION_DVMH_HOST_ACCESSES_H
#define HEDDLE_REWRITE_ANNOTATION_DVMH_HOST_ACCESSES_H

#include "rewrite/annotation/dvmh/dvmh.h"

typedef struct {
    Arena *arena;
    const Tree *tree;
    Data on_devices; /* of all regions */
} Memory;

/* Whether the variable may be, or point into, the same memory as one of `others`. */
bool may_be_among(const Memory *memory, const Entity *variable, const Entities *others);

/* Adds the variables through which `node` reaches such memory: as `used` if the host must fetch them first, and as
 * `written` if it must announce them afterwards. Returns false if the node may reach some that no variable names. It
 * leaves out `except` and all within that, which may be NULL. */
bool add_host_accesses(const Memory *memory, Node *node, const Node *except, Data *accesses);

/* The name of the array that a pointer expression leads into, or NULL. */
Node *array_behind(Node *pointer);

/* Whether the statement is the first of `t = a; a = b; b = t;` with pointers. Stores the three variables. */
bool begins_swap(const Node *statement, Entity **swapped);

#endif
