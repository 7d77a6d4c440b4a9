#include "bridge/caching.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>

using namespace llvm;

BridgeDigest bridge_digest(BridgeText bytes)
{
    BridgeDigest digest = {};
    toHex(BLAKE3::hash<sizeof digest.text / 2>(arrayRefFromStringRef({bytes.bytes, bytes.length})), true)
        .copy(digest.text, sizeof digest.text - 1);
    return digest;
}

void bridge_prune_cache(const char *folder, const char *policy)
{
    pruneCache(folder, cantFail(parseCachePruningPolicy(policy)));
}
