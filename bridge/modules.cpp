#include "bridge/modules.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{
struct Replacer final : ValueMaterializer {
    BridgeGlobalReplacer *replace = nullptr;
    void *context = nullptr;

    Value *materialize(Value *value) override
    {
        return isa<GlobalValue>(value) ? unwrap(replace(context, wrap(value))) : nullptr;
    }
};

struct RemarkPrinter final : DiagnosticHandler {
    bool passed = false, missed = false;

    bool isPassedOptRemarkEnabled(StringRef pass) const override
    {
        return passed && pass == "heddle";
    }

    bool isMissedOptRemarkEnabled(StringRef pass) const override
    {
        return missed && pass == "heddle";
    }

    bool handleDiagnostics(const DiagnosticInfo &diagnostic) override
    {
        const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
        if (remark && remark->isEnabled())
            errs() << remark->getLocationStr() << ": remark: " << remark->getMsg()
                   << (remark->isPassed() ? " [-Rpass=heddle]\n" : " [-Rpass-missed=heddle]\n");
        return remark != nullptr;
    }
};

} // namespace

void bridge_move_global(LLVMValueRef global, LLVMModuleRef module)
{
    GlobalValue *moved = unwrap<GlobalValue>(global);
    moved->removeFromParent();
    if (auto *function = dyn_cast<Function>(moved))
        unwrap(module)->getFunctionList().push_back(function);
    else if (auto *variable = dyn_cast<GlobalVariable>(moved))
        unwrap(module)->insertGlobalVariable(variable);
    else if (auto *alias = dyn_cast<GlobalAlias>(moved))
        unwrap(module)->insertAlias(alias);
    else
        unwrap(module)->insertIFunc(cast<GlobalIFunc>(moved));
}

LLVMValueRef bridge_find_global(LLVMModuleRef module, const char *name)
{
    return wrap(unwrap(module)->getNamedValue(name));
}

bool bridge_is_dso_local(LLVMValueRef global)
{
    return unwrap<GlobalValue>(global)->isDSOLocal();
}

void bridge_set_dso_local(LLVMValueRef global, bool is_local)
{
    unwrap<GlobalValue>(global)->setDSOLocal(is_local);
}

void bridge_keep_unused(LLVMValueRef global)
{
    auto *kept = unwrap<GlobalValue>(global);
    appendToCompilerUsed(*kept->getParent(), kept);
}

void bridge_copy_interface(LLVMValueRef from, LLVMValueRef to)
{
    unwrap<Function>(to)->setCallingConv(unwrap<Function>(from)->getCallingConv());
    unwrap<Function>(to)->setAttributes(unwrap<Function>(from)->getAttributes());
}

void bridge_redirect_uses(LLVMValueRef global, LLVMValueRef replacement, bool keeps_calls)
{
    unwrap(global)->replaceUsesWithIf(unwrap(replacement), [&](Use &use) {
        const auto *call = dyn_cast<CallBase>(use.getUser());
        return !isa<GlobalAlias, GlobalIFunc, BlockAddress>(use.getUser()) &&
               !(keeps_calls && call && call->isCallee(&use));
    });
}

void bridge_replace_globals(LLVMValueRef user, BridgeGlobalReplacer *replace, void *context)
{
    Replacer replacer;
    replacer.replace = replace;
    replacer.context = context;
    ValueToValueMapTy values;
    ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, nullptr, &replacer);
    if (auto *function = dyn_cast<Function>(unwrap(user)))
        mapper.remapFunction(*function);
    else
        for (Use &operand : unwrap<User>(user)->operands())
            operand.set(mapper.mapValue(*operand));
}

void bridge_drop_references(LLVMModuleRef module)
{
    unwrap(module)->dropAllReferences();
}

void bridge_forget_type_names(LLVMModuleRef module)
{
    for (StructType *type : unwrap(module)->getIdentifiedStructTypes())
        type->setName("");
}

void bridge_with_inlined_units(LLVMModuleRef module, void (*act)(void *), void *context)
{
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    SmallVector<std::pair<DICompileUnit *, TempDICompileUnit>> originals;
    for (DICompileUnit *unit : finder.compile_units()) {
        NamedMDNode *units = unwrap(module)->getOrInsertNamedMetadata("llvm.dbg.cu");
        if (is_contained(units->operands(), unit))
            continue;
        units->addOperand(unit);
        originals.emplace_back(unit, unit->clone());
        unit->replaceEnumTypes(nullptr);
        unit->replaceRetainedTypes(nullptr);
        unit->replaceGlobalVariables(nullptr);
        unit->replaceImportedEntities(nullptr);
        unit->replaceMacros(nullptr);
    }
    act(context);
    for (auto &[unit, original] : originals)
        for (unsigned i = 0; i < unit->getNumOperands(); i++)
            unit->replaceOperandWith(i, original->getOperand(i));
}

void bridge_embed_module(LLVMModuleRef module, const char *section, BridgeText prefix)
{
    std::string contents(prefix.bytes, prefix.length);
    raw_string_ostream stream(contents);
    WriteBitcodeToFile(*unwrap(module), stream, true);
    embedBufferInModule(*unwrap(module), MemoryBufferRef(contents, ""), section);
}

void bridge_print_remarks(LLVMContextRef context, bool passed, bool missed)
{
    auto printer = std::make_unique<RemarkPrinter>();
    printer->passed = passed;
    printer->missed = missed;
    unwrap(context)->setDiagnosticHandler(std::move(printer));
}

bool bridge_link_needed(LLVMModuleRef module, const char *path)
{
    SMDiagnostic fault;
    std::unique_ptr<Module> library = getLazyIRFileModule(path, fault, unwrap(module)->getContext());
    if (!library)
        return false;
    library->setTargetTriple(unwrap(module)->getTargetTriple());
    library->setDataLayout(unwrap(module)->getDataLayout());
    return !Linker::linkModules(*unwrap(module), std::move(library), Linker::LinkOnlyNeeded);
}
