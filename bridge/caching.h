/* Digests, and the upkeep of a folder of cached files. */
#ifndef HEDDLE_BRIDGE_CACHING_H
#define HEDDLE_BRIDGE_CACHING_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Only files whose names begin so are pruned. */
#define BRIDGE_CACHE_PREFIX "llvmcache-"

typedef struct {
    char text[33];
} BridgeDigest;

/* 128 bits of BLAKE3, in hexadecimal. */
BridgeDigest bridge_digest(BridgeText bytes);

/* Removes the files that were used longest ago. `policy` is in the form of lld's --thinlto-cache-policy. */
void bridge_prune_cache(const char *folder, const char *policy);

#ifdef __cplusplus
}
#endif

#endif
