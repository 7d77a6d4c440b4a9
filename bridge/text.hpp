#ifndef HEDDLE_BRIDGE_TEXT_HPP
#define HEDDLE_BRIDGE_TEXT_HPP

#include "bridge/bridge.h"

#include <llvm/ADT/StringRef.h>

inline BridgeText wrap_text(llvm::StringRef text)
{
    return {text.data(), text.size()};
}

#endif
