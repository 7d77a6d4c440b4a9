#include "passes/pipeline.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace
{
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how LLVM registers an option
cl::list<std::string> command_line_settings("heddle", cl::desc("A setting of Heddle's, such as fp=strict"));

struct HeddlePass : PassInfoMixin<HeddlePass> {
    std::vector<std::string> settings;

    PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*unused*/)
    {
        std::vector<const char *> words;
        for (const std::string &setting : concat<const std::string>(command_line_settings, settings))
            words.push_back(setting.c_str());
        heddle_run(wrap(&module), words.data(), static_cast<int>(words.size()));
        return PreservedAnalyses::none();
    }

    static bool isRequired()
    {
        return true;
    }
};

bool parse_pass(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement> /*unused*/)
{
    HeddlePass pass;
    if (name == "print<heddle>") {
        pass.settings = {"print"};
    } else if (name.consume_front("heddle<") && name.consume_back(">")) {
        for (const StringRef setting : split(name, ';'))
            pass.settings.push_back(setting.str());
    } else if (name != "heddle") {
        return false;
    }
    passes.addPass(std::move(pass));
    return true;
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "heddle", HEDDLE_VERSION, [](PassBuilder &builder) {
                builder.registerPipelineParsingCallback(parse_pass);
                builder.registerPipelineStartEPCallback(
                    [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(HeddlePass()); });
            }};
}
