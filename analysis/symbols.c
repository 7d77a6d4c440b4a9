#include "analysis/symbols.h"

#include "analysis/footprint.h"
#include "analysis/structure.h"
#include "analysis/values.h"

static Symbol *new_symbol(Nest *nest, Symbol contents)
{
    Symbol *symbol = NEW(nest->arena, Symbol);
    *symbol = contents;
    symbol->id = nest->symbols.count;
    symbol->least = INT64_MIN;
    symbol->greatest = INT64_MAX;
    int width = symbol->value ? integer_width(symbol->value) : 0;
    if (width && width < 64) {
        symbol->least = symbol->is_unsigned ? 0 : -(INT64_C(1) << (width - 1));
        symbol->greatest = symbol->least + (int64_t)((UINT64_C(1) << width) - 1);
    }
    PUSH(nest->arena, nest->symbols, symbol);
    return symbol;
}

Symbol *new_counter(Nest *nest, Loop *loop)
{
    return new_symbol(nest, (Symbol){.kind = SYMBOL_COUNTER, .scope = loop});
}

/* The one symbol with these contents. */
static Symbol *derived_symbol(Nest *nest, Symbol wanted)
{
    EACH (symbol, nest->symbols)
        if (symbol->kind == wanted.kind && symbol->is_unsigned == wanted.is_unsigned &&
            poly_equal(symbol->argument, wanted.argument) &&
            (!wanted.divisor || poly_equal(symbol->divisor, wanted.divisor)) &&
            (!wanted.value || LLVMTypeOf(symbol->value) == LLVMTypeOf(wanted.value)))
            return symbol;
    wanted.scope = deeper(poly_scope(wanted.argument), wanted.divisor ? poly_scope(wanted.divisor) : NULL);
    return new_symbol(nest, wanted);
}

Loop *poly_scope(const Poly *poly)
{
    Loop *scope = NULL;
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++)
            scope = deeper(scope, term->factors[i]->scope);
    return scope;
}

/* A value that stands for the array that `pointer` points into. */
static LLVMValueRef root_of(LLVMValueRef pointer)
{
    LLVMValueRef root;
    return bridge_underlying_objects(pointer, &root, 1) == 1 ? root : pointer;
}

/* Only a first guess, to spare most retractions: the footprint has the last word. */
static bool is_plainly_overwritten(Nest *nest, LLVMValueRef load, const Poly *address)
{
    if (!nest->written_roots.capacity) {
        map_mark(nest->arena, &nest->written_roots, nest);
        EACH (block, nest->blocks)
            EACH_INSTRUCTION (instruction, block->ir)
                if (block->loop && opcode(instruction) == LLVMStore)
                    map_put(nest->arena, &nest->written_roots, root_of(accessed_pointer(instruction)), instruction);
    }
    LLVMValueRef root = root_of(accessed_pointer(load)), store = map_get(&nest->written_roots, root);
    return LLVMIsAAllocaInst(root) || (store && poly_scope(address) && bridge_types_may_alias(load, store));
}

/* Whether a load that is read only now would escape verify_loads, and needs it. */
static bool is_too_late(const Nest *nest, LLVMValueRef load, bool is_unsigned)
{
    const Symbol *twin = ((Symbol **)map_get(&nest->symbols_of, load))[!is_unsigned];
    if (!nest->is_verified || twin)
        return nest->is_verified && twin->kind != SYMBOL_LOAD;
    bool may_change = false;
    EACH (access, nest->accesses) {
        const Object *object = access->instruction == load ? access->reference->object : NULL;
        may_change |= object && (object->is_written || object->is_unknown || object->is_local);
        for (int i = 0; object && i < nest->separations.count; i++)
            may_change |= nest->separations.items[i].second == object && nest->separations.items[i].may_coincide;
    }
    return may_change;
}

static Symbol *stable_load(Nest *nest, LLVMValueRef load, bool is_unsigned)
{
    if (!is_plain_access(load) || !block_around(nest, load)->loop || is_retracted(nest, load) ||
        is_too_late(nest, load, is_unsigned))
        return NULL;
    const Poly *address = read_pointer(nest, accessed_pointer(load), block_around(nest, load));
    if (!address || is_plainly_overwritten(nest, load, address))
        return NULL;
    Symbol *symbol = derived_symbol(
        nest, (Symbol){.kind = SYMBOL_LOAD, .value = load, .is_unsigned = is_unsigned, .argument = address});
    symbol->is_shared |= symbol->value != load;
    bool is_first = position_in_pass(nest, load) < position_in_pass(nest, symbol->value);
    LLVMBasicBlockRef own = block_of(load), other = block_of(symbol->value);
    bool is_covered = is_first ? bridge_dominates(nest->flow, own, other) : bridge_dominates(nest->flow, other, own);
    /* A scan that is planned already may not reach as far as this load does. */
    if (symbol->interval && symbol->interval->low && own != other && (is_first || !is_covered))
        retract(nest, load);
    symbol->is_scattered |= !is_covered;
    if (is_first)
        symbol->value = load;
    return symbol;
}

bool is_read_just_before(const Extract *extract, LLVMValueRef load)
{
    if (opcode(load) != LLVMLoad || !is_plain_access(load) ||
        block_of(load) != bridge_loop_preheader(extract->host_loop))
        return false;
    for (LLVMValueRef later = load; later; later = LLVMGetNextInstruction(later))
        if (bridge_has_side_effects(later) && !is_annotation(later))
            return false;
    return true;
}

/* With `for (p = s->items; ...) ... s->items[k]`, the start of `p` is what the loop loads. Returns that, or NULL. */
static Symbol *same_load_in_loop(Nest *nest, LLVMValueRef argument)
{
    LLVMModuleRef module = nest->program->module;
    LLVMValueRef before = host_value(nest, argument);
    if (!is_pointer(argument) || nest->is_verified || !is_read_just_before(nest->extract, before))
        return NULL;
    int64_t offset, own_offset;
    LLVMValueRef holder = bridge_strip_constant_offset(module, accessed_pointer(before), &offset);
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (load, block->ir) {
            if (!block->loop || opcode(load) != LLVMLoad || !is_pointer(load) ||
                host_value(nest, bridge_strip_constant_offset(module, accessed_pointer(load), &own_offset)) != holder ||
                own_offset != offset)
                continue;
            Symbol *symbol = symbol_for(nest, load, false);
            if (symbol->kind != SYMBOL_LOAD || symbol->scope)
                return NULL;
            symbol->is_shared = true;
            return symbol;
        }
    return NULL;
}

Symbol *symbol_for(Nest *nest, LLVMValueRef value, bool is_unsigned)
{
    Symbol **known = (Symbol **)map_get(&nest->symbols_of, value);
    if (!known) {
        known = NEW_ARRAY(nest->arena, Symbol *, 2);
        map_put(nest->arena, &nest->symbols_of, value, (void *)known);
    }
    if (known[is_unsigned])
        return known[is_unsigned];
    bool is_load = opcode(value) == LLVMLoad;
    Symbol *symbol = is_load ? stable_load(nest, value, is_unsigned) : NULL;
    if (LLVMIsAArgument(value))
        symbol = same_load_in_loop(nest, value);
    if (!symbol) {
        Loop *scope = is_load ? block_around(nest, value)->loop : scope_of(nest, value);
        symbol = new_symbol(nest,
                            (Symbol){.kind = SYMBOL_VALUE, .scope = scope, .value = value, .is_unsigned = is_unsigned});
    }
    return known[is_unsigned] = symbol;
}

static Loop *find_scope(Nest *nest, LLVMValueRef value, Loop *own)
{
    Choice choice;
    if (opcode(value) == LLVMLoad)
        return symbol_for(nest, value, false)->scope;
    if (opcode(value) == LLVMPHI && LLVMCountIncoming(value) == 1) {
        Loop *scope = scope_of(nest, LLVMGetIncomingValue(value, 0));
        return depth_of(scope) > own->depth ? own : scope;
    }
    Values inputs = {0};
    if (is_choice(nest, value, &choice)) {
        PUSH(nest->arena, inputs, choice.condition);
        PUSH(nest->arena, inputs, choice.values[0]);
        PUSH(nest->arena, inputs, choice.values[1]);
    } else if (opcode(value) == LLVMPHI || (!is_division(value) && !bridge_is_speculatable(value))) {
        return own;
    } else {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            PUSH(nest->arena, inputs, operand(value, i));
    }
    Loop *scope = NULL;
    EACH (input, inputs)
        if (scope != own)
            scope = deeper(scope, scope_of(nest, input));
    return scope;
}

Loop *scope_of(Nest *nest, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return NULL;
    Loop *own = block_around(nest, value)->loop;
    if (!own)
        return opcode(value) == LLVMAlloca ? nest->root : NULL;
    Loop **known = (Loop **)map_get(&nest->scopes, value);
    if (known)
        return *known;
    known = NEW(nest->arena, Loop *);
    *known = own;
    map_put(nest->arena, &nest->scopes, value, (void *)known);
    if (++nest->depth_of_reading < DEEPEST_READING)
        *known = find_scope(nest, value, own);
    nest->depth_of_reading--;
    return *known;
}

Symbol *linear_symbol(Nest *nest, const Term *term)
{
    if (term->degree == 1)
        return term->factors[0];
    Term monomial = *term;
    monomial.coefficient = 1;
    return derived_symbol(nest, (Symbol){.kind = SYMBOL_PRODUCT, .argument = poly_term(nest->arena, monomial)});
}

const Poly *quotient_of(Nest *nest, const Poly *dividend, const Poly *divisor)
{
    int64_t rest_value, divisor_value;
    const Poly *whole;
    const Poly *rest = dividend && divisor ? poly_divide(nest->arena, dividend, divisor, &whole) : NULL;
    if (!rest || !rest->count)
        return rest ? whole : NULL;
    if (poly_is_constant(rest, &rest_value) && poly_is_constant(divisor, &divisor_value))
        return poly_offset(nest->arena, whole, floor_divide(rest_value, divisor_value));
    Symbol *symbol = derived_symbol(nest, (Symbol){.kind = SYMBOL_QUOTIENT, .argument = rest, .divisor = divisor});
    return poly_add(nest->arena, whole, poly_symbol(nest->arena, symbol));
}

static bool is_base(const Term *term)
{
    return term->degree == 1 && term->factors[0]->value && is_pointer(term->factors[0]->value);
}

const Poly *as_integer(Nest *nest, const Poly *pointer)
{
    const Poly *integer = pointer;
    for (int i = 0; pointer && i < pointer->count; i++) {
        if (!is_base(&pointer->terms[i]))
            continue;
        Symbol *base = pointer->terms[i].factors[0];
        Symbol *address =
            derived_symbol(nest, (Symbol){.kind = SYMBOL_ADDRESS, .argument = poly_symbol(nest->arena, base)});
        integer = poly_substitute(nest->arena, integer, base, poly_symbol(nest->arena, address));
    }
    return integer;
}

Symbol *split_pointer(Nest *nest, const Poly *pointer, const Poly **offset)
{
    EACH_TERM (term, pointer)
        if (is_base(term)) {
            *offset = poly_subtract(nest->arena, pointer, poly_term(nest->arena, *term));
            return term->factors[0];
        }
    return NULL;
}

bool is_opaque(const Symbol *symbol, const void *unused)
{
    if (!symbol->scope || symbol->kind == SYMBOL_COUNTER)
        return false;
    if (symbol->kind == SYMBOL_QUOTIENT || symbol->kind == SYMBOL_PRODUCT)
        return poly_has_symbol(symbol->argument, is_opaque, unused) ||
               (symbol->divisor && poly_has_symbol(symbol->divisor, is_opaque, unused));
    return true;
}

void rely_on(Nest *nest, const Poly *poly)
{
    if (!poly)
        return;
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++) {
            Symbol *symbol = term->factors[i];
            if (symbol->is_relied_on)
                continue;
            symbol->is_relied_on = true;
            nest->generation += is_opaque(symbol, NULL);
            rely_on(nest, symbol->argument);
            rely_on(nest, symbol->divisor);
        }
}
