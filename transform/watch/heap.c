/* The births and deaths of heap blocks. */
#include "transform/watch/internal.h"

#include "analysis/effects.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    const char *names;
    int size, factor;   /* arguments whose product is the size; `factor` may be -1 */
    bool stores_result; /* through its first argument */
} Allocator;

static void watch_allocation(Body *body, LLVMValueRef call, const Allocator *allocator)
{
    Builder *builder = body->builder;
    LLVMValueRef holder = allocator->stores_result ? operand(call, 0) : NULL, store = call;
    EACH_USER (user, call)
        if (!holder && opcode(user) == LLVMStore && operand(user, 0) == call)
            holder = operand(store = user, 1);
    if (!holder && body->is_fortran)
        holder = descriptor_given(call);
    build_before(builder, store);
    Path path = holder ? path_to(body, holder, sizeof(void *)) : (Path){""};
    if (!build_after(body, call))
        return;
    LLVMValueRef size = as_word(builder, operand(call, allocator->size)), block = call;
    if (allocator->factor >= 0)
        size = LLVMBuildMul(builder->ir, size, as_word(builder, operand(call, allocator->factor)), "");
    if (allocator->stores_result)
        block = LLVMBuildSelect(builder->ir, LLVMBuildIsNull(builder->ir, call, ""),
                                LLVMBuildLoad2(builder->ir, builder->pointer, holder, ""),
                                LLVMConstNull(builder->pointer), "");
    Birth birth = {path.name, position_of(body->arena, LLVMInstructionGetDebugLoc(call)),
                   body->is_fortran ? path.type : bridge_type(path.type).element, HEDDLE_HEAP_STORAGE};
    build_birth(body->watch, builder, birth, block, size);
}

static void watch_described_block(Body *body, LLVMValueRef call)
{
    Builder *builder = body->builder;
    LLVMValueRef dying = described_by(call, " AllocatableDeallocate PointerDeallocate ", 0),
                 born = described_by(call, " AllocatableAllocate AllocatableAllocateSource PointerAllocate ", 0);
    if (dying) {
        build_before(builder, call);
        call_hook(builder, "death", &(LLVMValueRef){build_described_data(builder, dying)}, 1);
    } else if (born && build_after(body, call)) {
        Path path = path_to(body, born, INT64_MAX);
        build_birth(body->watch, builder,
                    (Birth){path.name, position_of(body->arena, LLVMInstructionGetDebugLoc(call)), path.type,
                            HEDDLE_HEAP_STORAGE},
                    build_described_data(builder, born), build_described_size(builder, born));
    }
}

void watch_heap_call(Body *body, LLVMValueRef call)
{
    static const Allocator allocators[] = {{" malloc valloc _Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t "
                                            "_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t ",
                                            0, -1},
                                           {" calloc ", 0, 1},
                                           {" realloc aligned_alloc memalign mmap mmap64 ", 1, -1},
                                           {" reallocarray ", 1, 2},
                                           {" posix_memalign ", 2, -1, true}};
    static const char releasers[] =
        " free realloc reallocarray munmap _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t"
        " _ZdaPvSt11align_val_t _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t ";
    const char *name = symbol_name(callee_of(call));
    int count = (int)LLVMGetNumArgOperands(call);
    watch_described_block(body, call);
    if (is_word_of(releasers, name) && count && is_pointer(operand(call, 0))) {
        build_before(body->builder, call);
        call_hook(body->builder, "death", &(LLVMValueRef){operand(call, 0)}, 1);
    }
    for (const Allocator *own = allocators; own < allocators + COUNT(allocators); own++)
        if (is_word_of(own->names, name) && count > own->size && count > own->factor &&
            is_pointer(call) != own->stores_result && integer_width(operand(call, own->size)))
            watch_allocation(body, call, own);
}
