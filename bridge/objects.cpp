#include "bridge/objects.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

using namespace llvm;
using namespace llvm::object;

static MemoryBufferRef buffer_of(BridgeText file, const char *path)
{
    return {StringRef(file.bytes, file.length), path};
}

bool bridge_visit_symbols(BridgeText file, bool dynamic, BridgeSymbolVisitor *visit, void *context)
{
    LLVMContext for_bitcode;
    auto binary =
        expectedToOptional(SymbolicFile::createSymbolicFile(buffer_of(file, ""), file_magic::unknown, &for_bitcode));
    const auto *elf = binary ? dyn_cast<ELFObjectFileBase>(binary->get()) : nullptr;
    if (!binary || (dynamic && !elf))
        return false;
    const auto report = [&](const BasicSymbolRef &symbol) {
        const auto flags = expectedToOptional(symbol.getFlags());
        std::string name;
        raw_string_ostream stream(name);
        if (!flags || errorToBool(symbol.printName(stream)))
            return false;
        if (*flags & SymbolRef::SF_Global)
            visit(context, {name.data(), name.size()}, !(*flags & SymbolRef::SF_Undefined),
                  *flags & (SymbolRef::SF_Weak | SymbolRef::SF_Common));
        return true;
    };
    return dynamic ? all_of(elf->getDynamicSymbolIterators(), report) : all_of((*binary)->symbols(), report);
}

BridgeText bridge_find_section(BridgeText file, const char *name)
{
    if (auto object = expectedToOptional(ObjectFile::createELFObjectFile(buffer_of(file, ""))))
        for (const SectionRef &section : (*object)->sections())
            if (expectedToOptional(section.getName()) == name) {
                const StringRef contents = expectedToOptional(section.getContents()).value_or("");
                return {contents.data(), contents.size()};
            }
    return {};
}

bool bridge_visit_members(BridgeText archive, const char *path, BridgeMemberVisitor *visit, void *context)
{
    auto opened = expectedToOptional(Archive::create(buffer_of(archive, path)));
    if (!opened)
        return false;
    Error error = Error::success();
    const bool is_thin = (*opened)->isThin();
    for (const Archive::Child &member : (*opened)->children(error)) {
        const StringRef name = expectedToOptional(member.getName()).value_or("");
        const std::string file = is_thin ? expectedToOptional(member.getFullName()).value_or("") : "";
        const StringRef contents = is_thin ? "" : expectedToOptional(member.getBuffer()).value_or("");
        visit(context, {name.data(), name.size()}, {file.data(), file.size()}, {contents.data(), contents.size()});
    }
    return !errorToBool(std::move(error));
}
