#include "analysis/footprint.h"
#include "analysis/places.h"
#include "analysis/spelling.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

#include <string.h>

enum { DEEPEST_EXPRESSION = 12 };

static const char unnamed[] = "a value that no variable holds there";

const char *cannot_spell(Speller *speller, const char *why)
{
    speller->failure = speller->failure ? speller->failure : why;
    return "?";
}

static const char *text_of(Arena *arena, BridgeText text)
{
    return arena_format(arena, "%.*s", (int)text.length, text.bytes);
}

Mention mention_of(Speller *speller, LLVMMetadataRef variable)
{
    BridgeDeclaration own = bridge_declaration(variable);
    return (Mention){text_of(speller->arena, own.name), own.is_at_file_scope ? 0 : (int)own.line, own.is_external,
                     bridge_is_in_scope(variable, bridge_loop_location(speller->nest->extract->host_loop))};
}

static Spelled spell_variable(Speller *speller, LLVMMetadataRef variable, bool is_storage)
{
    Mention mention = mention_of(speller, variable);
    return (Spelled){mention.name, bridge_declaration(variable).type, is_storage, mention};
}

Spelled stored_variable(Speller *speller, LLVMValueRef address)
{
    if (!LLVMIsAGlobalVariable(address)) {
        BridgeBinding holder = LLVMIsAAllocaInst(address) ? holder_of(speller->bindings, address) : (BridgeBinding){0};
        return holder.is_storage && !holder.offset ? spell_variable(speller, holder.variable, true) : (Spelled){0};
    }
    if (bridge_variable_of_global(address))
        return spell_variable(speller, bridge_variable_of_global(address), true);
    return LLVMIsDeclaration(address)
               ? (Spelled){symbol_name(address), NULL, true, {symbol_name(address), 0, true, true}}
               : (Spelled){0};
}

static Spelled mentioned(Speller *speller, Spelled variable)
{
    if (!variable.variable.is_in_scope || !*variable.text)
        return (Spelled){cannot_spell(speller, unnamed)};
    PUSH(speller->arena, speller->mentions, variable.variable);
    return variable;
}

/* A reference is the storage that it refers to. */
static Spelled through_reference(Spelled value)
{
    BridgeType type = bridge_type(value.type);
    return type.kind == BRIDGE_REFERENCE ? (Spelled){value.text, type.element, true, value.variable} : value;
}

/* Splits off the index of an element of `size` bytes, and leaves the offset within that. */
static const char *take_index(Speller *speller, const Poly **offset, int64_t size)
{
    Arena *arena = speller->arena;
    const Poly *index = poly_constant(arena, size ? floor_divide(poly_constant_term(*offset), size) : 0);
    EACH_TERM (term, *offset)
        if (size && term->degree && term->coefficient % size == 0) {
            Term part = *term;
            part.coefficient /= size;
            index = poly_add(arena, index, poly_term(arena, part));
        }
    *offset = poly_subtract(arena, *offset, poly_scale(arena, index, size));
    return size ? spell_formula(speller, formula_poly(arena, index), true) : cannot_spell(speller, unnamed);
}

static Spelled part_of(Speller *speller, Spelled whole, const char *separator, const Poly *offset);

static Spelled element_of(Speller *speller, Spelled array, const Poly *offset)
{
    BridgeType type = bridge_type(array.type);
    for (int dimension = 0; dimension < type.rank; dimension++) {
        uint64_t size = bridge_type(type.element).size;
        for (int inner = dimension + 1; inner < type.rank; inner++)
            size *= bridge_array_extent(array.type, inner);
        array.text = arena_format(speller->arena, "%s[%s]", array.text, take_index(speller, &offset, (int64_t)size));
    }
    return part_of(speller, (Spelled){array.text, type.element}, ".", offset);
}

/* The ends of a `std::vector` are private, and its first two pointers. */
static Spelled end_of_vector(Speller *speller, Spelled vector, const char *separator, uint64_t offset)
{
    LLVMMetadataRef type = vector.type;
    for (uint64_t rest = offset; bridge_type(type).kind == BRIDGE_RECORD;) {
        BridgeMember member = bridge_member_at(type, rest);
        type = member.type;
        rest -= member.offset;
    }
    const char *data = arena_format(speller->arena, "%s%sdata()", vector.text, separator);
    if (bridge_type(type).kind != BRIDGE_POINTER || offset > sizeof(void *))
        return (Spelled){cannot_spell(speller, "a private member")};
    return (Spelled){offset ? arena_format(speller->arena, "(%s + %s%ssize())", data, vector.text, separator) : data,
                     type};
}

/* The scalar at `offset` in a variable or a part of one, whose members come after `separator`. */
static Spelled part_of(Speller *speller, Spelled whole, const char *separator, const Poly *offset)
{
    BridgeType type = bridge_type(whole.type);
    uint64_t start = (uint64_t)poly_constant_term(offset);
    if (type.kind == BRIDGE_ARRAY)
        return element_of(speller, whole, offset);
    if (type.kind != BRIDGE_RECORD)
        return offset->count ? (Spelled){cannot_spell(speller, unnamed)} : whole;
    const char *name = text_of(speller->arena, type.name);
    BridgeMember member = bridge_member_at(whole.type, start);
    if (!member.is_public && strncmp(name, "vector<", 7) == 0 && strncmp(name, "vector<bool", 11) != 0)
        return end_of_vector(speller, whole, separator, start);
    if (!member.is_public && strcmp(whole.text, "this") != 0)
        return (Spelled){cannot_spell(speller, member.type ? "a private member" : unnamed)};
    Spelled part = {whole.text, member.type};
    if (member.name.length)
        part.text = arena_format(speller->arena, "%s%s%s", whole.text, separator, text_of(speller->arena, member.name));
    return part_of(speller, part, member.name.length ? "." : separator,
                   poly_offset(speller->arena, offset, -(int64_t)member.offset));
}

static Spelled pointed_to(Speller *speller, Spelled pointer, const Poly *offset)
{
    if (pointer.is_storage)
        return part_of(speller, pointer, ".", offset);
    LLVMMetadataRef element = bridge_type(pointer.type).element;
    const char *index = take_index(speller, &offset, (int64_t)bridge_type(element).size);
    if (bridge_type(element).kind == BRIDGE_RECORD && strcmp(index, "0") == 0)
        return part_of(speller, (Spelled){pointer.text, element}, "->", offset);
    return part_of(speller, (Spelled){arena_format(speller->arena, "%s[%s]", pointer.text, index), element}, ".",
                   offset);
}

/* A struct exists as a whole, so any of its members that the nest is certain to read vouches for the others. */
static const Formula *exists_for_certain(Speller *speller, LLVMValueRef load, const Symbol *base, Spelled pointer)
{
    Nest *nest = speller->nest;
    BridgeType record = bridge_type(bridge_type(pointer.type).element);
    const Formula *best = runs_for_certain(nest, load);
    int64_t offset, certainty;
    bool is_member =
        record.kind == BRIDGE_RECORD &&
        bridge_strip_constant_offset(nest->program->module, accessed_pointer(load), &offset) == base->value &&
        (uint64_t)offset < record.size;
    EACH (access, nest->accesses) {
        if (!is_member || access->base != base || access->writes || !access->block->loop ||
            !poly_is_constant(access->offset, &offset) || (uint64_t)offset >= record.size)
            continue;
        const Formula *other = runs_for_certain(nest, access->instruction);
        if (formula_is_constant(other, &certainty) ? certainty >= 0
                                                   : formula_is_constant(best, &certainty) && certainty < 0)
            best = other;
    }
    return best;
}

static Spelled spell_load(Speller *speller, LLVMValueRef load)
{
    Nest *nest = speller->nest;
    int64_t constant, certainty;
    LLVMValueRef address = bridge_strip_constant_offset(nest->program->module, accessed_pointer(load), &constant);
    const Poly *offset = poly_constant(speller->arena, constant);
    const Block *block = block_around(nest, load);
    const Symbol *symbol = block && block->loop ? symbol_for(nest, load, false) : NULL;
    const Symbol *base = symbol && symbol->kind == SYMBOL_LOAD ? split_pointer(nest, symbol->argument, &offset) : NULL;
    if (block ? block->loop && !base : !is_read_just_before(nest->extract, load))
        return (Spelled){cannot_spell(speller, unnamed)};
    Spelled pointer = spell_pointer(speller, base ? base->value : address);
    Spelled loaded = pointed_to(speller, pointer, offset);
    if (block && !(pointer.is_storage && poly_is_constant(offset, &constant))) {
        const Formula *exists = base ? exists_for_certain(speller, symbol->value, base, pointer) : NULL;
        if (!exists || (formula_is_constant(exists, &certainty) && certainty < 0))
            cannot_spell(speller, arena_format(speller->arena, "`%s`, which the loop may never read", loaded.text));
        else
            spell_test(speller, exists);
    }
    LLVMTypeRef stored = LLVMIsAGlobalVariable(address) ? LLVMGlobalGetValueType(address) : NULL;
    if (!loaded.type && stored != LLVMTypeOf(load))
        cannot_spell(speller, unnamed);
    strings_add_once(speller->arena, &speller->loads, loaded.text);
    strings_add_once(speller->arena, &speller->fixed_loads, base ? loaded.text : NULL);
    loaded.is_storage = false;
    return loaded;
}

/* The variable or the part of memory that has the value, if it has the value's kind of type; or no text. */
static Spelled spell_leaf(Speller *speller, LLVMValueRef value)
{
    Spelled leaf = stored_variable(speller, value);
    if (leaf.text)
        return mentioned(speller, leaf);
    BridgeBinding holder = LLVMIsAConstant(value) ? (BridgeBinding){0} : holder_of(speller->bindings, value);
    if (holder.variable) {
        leaf = mentioned(speller, spell_variable(speller, holder.variable, holder.is_storage));
        if (holder.is_storage)
            return holder.offset ? (Spelled){0} : leaf;
        leaf = part_of(speller, leaf, ".", poly_constant(speller->arena, (int64_t)holder.offset));
    } else if (opcode(value) == LLVMLoad && is_plain_access(value)) {
        leaf = spell_load(speller, value);
    }
    BridgeType type = bridge_type(leaf.type);
    bool is_address = type.kind == BRIDGE_POINTER || type.kind == BRIDGE_REFERENCE;
    if (leaf.type && (is_address != is_pointer(value) || type.kind == BRIDGE_FLOATING ||
                      (!is_address && (int)type.size != (integer_width(value) + 7) / 8)))
        cannot_spell(speller, arena_format(speller->arena, "`%s` as another type", leaf.text));
    return through_reference(leaf);
}

Spelled spell_pointer(Speller *speller, LLVMValueRef pointer)
{
    pointer = host_value(speller->nest, without_exit_phis(pointer));
    Spelled leaf = ++speller->depth < DEEPEST_EXPRESSION ? spell_leaf(speller, pointer) : (Spelled){0};
    speller->depth--;
    return leaf.text ? leaf : (Spelled){cannot_spell(speller, unnamed)};
}

int64_t element_size(Spelled pointer)
{
    BridgeType type = bridge_type(pointer.type);
    if (pointer.is_storage && type.kind != BRIDGE_ARRAY)
        return (int64_t)type.size;
    uint64_t size = bridge_type(type.element).size;
    for (int dimension = 1; dimension < type.rank; dimension++)
        size *= bridge_array_extent(pointer.type, dimension);
    return (int64_t)size;
}

const char *spell_address(Speller *speller, Spelled pointer, bool in_bytes)
{
    bool needs_operator = pointer.is_storage && bridge_type(pointer.type).kind != BRIDGE_ARRAY;
    return arena_format(speller->arena, "%s%s%s", in_bytes ? "(const char *)" : "", needs_operator ? "&" : "",
                        pointer.text);
}

static const char *as_type(Speller *speller, const char *text, int width, bool is_unsigned)
{
    static const char *const names[][2] = {
        {"signed char", "unsigned char"}, {"short", "unsigned short"}, {"int", "unsigned"}, {"long", "long"}};
    if (width == 1 && is_unsigned)
        return arena_format(speller->arena, "(%s & 1)", text);
    for (int i = 0; i < COUNT(names); i++)
        if (width == 8 << i)
            return arena_format(speller->arena, "(%s)%s", names[i][is_unsigned], text);
    return cannot_spell(speller, unnamed);
}

static const char *spell_comparison(Speller *speller, LLVMValueRef comparison)
{
    static const char *const signs[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_unsigned = predicate > LLVMIntNE && predicate < LLVMIntSGT;
    const char *sides[2];
    for (int i = 0; i < 2; i++) {
        LLVMValueRef side = operand(comparison, i);
        if (is_pointer(side))
            sides[i] =
                LLVMIsAConstantPointerNull(side) ? "0" : spell_address(speller, spell_pointer(speller, side), true);
        else
            sides[i] =
                arena_format(speller->arena, "%s%s", is_unsigned && integer_width(side) == 64 ? "(unsigned long)" : "",
                             spell_integer(speller, side, is_unsigned || integer_width(side) == 1));
    }
    return arena_format(speller->arena, "(%s %s %s)", sides[0], signs[predicate - LLVMIntEQ], sides[1]);
}

static const char *sign_of(LLVMValueRef operation)
{
    static const char *const signs[] = {[LLVMAdd] = "+",   [LLVMSub] = "-",   [LLVMMul] = "*",  [LLVMUDiv] = "/",
                                        [LLVMSDiv] = "/",  [LLVMURem] = "%",  [LLVMSRem] = "%", [LLVMShl] = "<<",
                                        [LLVMLShr] = ">>", [LLVMAShr] = ">>", [LLVMAnd] = "&",  [LLVMOr] = "|",
                                        [LLVMXor] = "^"};
    return (int)opcode(operation) < COUNT(signs) ? signs[opcode(operation)] : NULL;
}

/* `text` as an operand of unsigned arithmetic in 64 bits, which needs no detour through `long`. */
static const char *as_unsigned_long(Speller *speller, const char *text)
{
    static const char detour[] = "(long)";
    if (strspn(text, "0123456789") == strlen(text))
        return arena_format(speller->arena, "%sUL", text);
    bool has_detour = strncmp(text, detour, strlen(detour)) == 0;
    const char *inner = has_detour ? text + strlen(detour) : text;
    bool has_type = inner[0] == '(' && strncmp(inner + 1 + strspn(inner + 1, "0123456789"), "UL ", 3) == 0;
    return has_type ? inner : arena_format(speller->arena, "(unsigned long)%s", inner);
}

/* Unsigned arithmetic wraps around as the instruction does. A division must not trap where the loop would not. */
static const char *spell_operation(Speller *speller, LLVMValueRef value, bool is_unsigned)
{
    LLVMOpcode code = opcode(value);
    int width = integer_width(value);
    bool is_shift = code == LLVMShl || code == LLVMLShr || code == LLVMAShr;
    if (!sign_of(value) || !bridge_is_speculatable(value) || (is_shift && !LLVMIsAConstantInt(operand(value, 1))))
        return cannot_spell(speller, unnamed);
    bool cannot_wrap = (code == LLVMAdd || code == LLVMSub || code == LLVMMul) && width == 32 && LLVMGetNSW(value);
    bool is_signed = cannot_wrap || code == LLVMSDiv || code == LLVMSRem || code == LLVMAShr;
    const char *left = spell_integer(speller, operand(value, 0), !is_signed);
    left = cannot_wrap ? arena_format(speller->arena, "(long)%s", left)
           : is_signed ? left
                       : as_unsigned_long(speller, left);
    const char *right = spell_integer(speller, operand(value, 1), !is_signed);
    const char *text = arena_format(speller->arena, "(%s %s %s)", left, sign_of(value), right);
    /* Where the loop would skip it, it may exceed its type, and the analysis takes it for exact. */
    return cannot_wrap && !is_unsigned ? text : as_type(speller, text, width, is_unsigned);
}

static const char *spell_conversion(Speller *speller, LLVMValueRef value, bool is_unsigned)
{
    LLVMValueRef from = operand(value, 0);
    int width = integer_width(value);
    if (opcode(value) == LLVMPtrToInt)
        return as_type(speller, spell_address(speller, spell_pointer(speller, from), false), width, is_unsigned);
    const char *text = spell_integer(speller, from, opcode(value) != LLVMSExt);
    bool keeps_value = opcode(value) == LLVMZExt ? integer_width(from) < 32 : opcode(value) == LLVMSExt && !is_unsigned;
    return keeps_value && width < 64 ? text : as_type(speller, text, width, is_unsigned);
}

static const char *spell_instruction(Speller *speller, LLVMValueRef value, bool is_unsigned)
{
    LLVMOpcode code = opcode(value);
    Choice choice;
    if (code == LLVMSExt || code == LLVMZExt || code == LLVMTrunc || code == LLVMPtrToInt)
        return spell_conversion(speller, value, is_unsigned);
    if (code == LLVMICmp && is_unsigned)
        return spell_comparison(speller, value);
    if (!code || !block_around(speller->nest, value) || !is_choice(speller->nest, value, &choice))
        return spell_operation(speller, value, is_unsigned);
    const char *condition = spell_integer(speller, choice.condition, true);
    const char *taken = spell_integer(speller, choice.values[1], is_unsigned);
    return arena_format(speller->arena, "(%s ? %s : %s)", condition, taken,
                        spell_integer(speller, choice.values[0], is_unsigned));
}

/* A counter in memory starts with what the loop's head stores there; any other value is returned as it is. */
static LLVMValueRef stored_by_head(const Nest *nest, LLVMValueRef value)
{
    LLVMValueRef store =
        LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(bridge_loop_preheader(nest->extract->host_loop)));
    bool is_stored = opcode(value) == LLVMLoad && block_around(nest, value) == nest->entry && store &&
                     opcode(store) == LLVMStore && accessed_type(store) == LLVMTypeOf(value) &&
                     accessed_pointer(store) == host_value(nest, accessed_pointer(value));
    return is_stored ? operand(store, 0) : value;
}

const char *spell_integer(Speller *speller, LLVMValueRef value, bool is_unsigned)
{
    value = stored_by_head(speller->nest, host_value(speller->nest, without_exit_phis(value)));
    int width = integer_width(value);
    int64_t constant;
    is_unsigned &= width < 64;
    if (is_integer_constant(value, &constant) && constant != INT64_MIN)
        return arena_format(speller->arena, "%lld",
                            is_unsigned ? (long long)LLVMConstIntGetZExtValue(value) : constant);
    if (!width || speller->depth >= DEEPEST_EXPRESSION || speller->failure)
        return cannot_spell(speller, unnamed);
    speller->depth++;
    Spelled leaf = spell_leaf(speller, value);
    BridgeTypeKind kind = bridge_type(leaf.type).kind;
    if (!leaf.text)
        leaf.text = spell_instruction(speller, value, is_unsigned);
    else if (kind != BRIDGE_BOOLEAN && kind != (is_unsigned ? BRIDGE_UNSIGNED : BRIDGE_SIGNED))
        leaf.text = as_type(speller, leaf.text, width, is_unsigned);
    speller->depth--;
    return leaf.text;
}
