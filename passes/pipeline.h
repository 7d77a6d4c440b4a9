/* Heddle's whole way through a module, as the plugin's entry calls it. */
#ifndef HEDDLE_PASSES_PIPELINE_H
#define HEDDLE_PASSES_PIPELINE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `settings` are words such as `fp=strict`; see docs/compiling.md. */
void heddle_run(LLVMModuleRef module, const char *const *settings, int setting_count);

#ifdef __cplusplus
}
#endif

#endif
