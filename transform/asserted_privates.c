#include "analysis/assertions.h"
#include "analysis/structure.h"
#include "transform/extract.h"
#include "transform/pragmas.h"

/* Whether some iterations read the value of `phi`, but not all: a counter is not private, whatever a pragma says. */
static bool is_sometimes_read(Arena *arena, BridgeFlow *flow, BridgeLoop *loop, LLVMValueRef phi)
{
    Values holders = {0};
    Map seen = {0};
    bool is_read = false;
    PUSH(arena, holders, phi);
    for (int i = 0; i < holders.count; i++)
        EACH_USER (user, holders.items[i]) {
            if (!loop_holds(flow, loop, block_of(user)) || !map_mark(arena, &seen, user))
                continue;
            if (opcode(user) == LLVMPHI || opcode(user) == LLVMSelect)
                PUSH(arena, holders, user);
            else if (!i && bridge_dominates(flow, block_of(user), bridge_loop_latch(loop)))
                return false;
            else
                is_read = true;
        }
    return is_read;
}

bool privatize_asserted(Program *program, const Extract *extract)
{
    Assertions all = assertions_on(program, extract);
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = all.count ? flow_of(arena, extract->function) : NULL;
    BridgeLoop *loop = flow ? loop_of_extract(flow, extract->function) : NULL;
    bool has_changed = false;
    EACH (assertion, all)
        EACH_BLOCK (block, extract->function) {
            if (!loop || assertion->kind != ASSERT_PRIVATE || opcode(LLVMGetBasicBlockTerminator(block)) != LLVMRet)
                continue;
            EACH_INSTRUCTION (store, block) {
                LLVMValueRef phi = opcode(store) == LLVMStore ? without_exit_phis(operand(store, 0)) : NULL;
                if (LLVMIsAPHINode(phi) && block_of(phi) == bridge_loop_header(loop) &&
                    is_result_for(program, extract, assertion, store) && is_sometimes_read(arena, flow, loop, phi)) {
                    LLVMReplaceAllUsesWith(phi, LLVMConstNull(LLVMTypeOf(phi)));
                    LLVMInstructionEraseFromParent(phi);
                    has_changed = assertion->has_changed_extract = true;
                }
            }
        }
    return has_changed;
}
