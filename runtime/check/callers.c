/* An access within a library's header counts as made by the user's call that has led there. */
#include "runtime/check/internal.h"

/* Its `state` is a Map from the library's sites to their stand-ins. */
static HeddleCaller *latest;

void heddle_watch_call(HeddleCaller *caller)
{
    if (is_watched_thread)
        latest = caller;
}

/* The library's names for things mean nothing to the user, so a stand-in has none. */
// NOLINTNEXTLINE(misc-no-recursion): along the writes of one statement
const HeddleSite *site_for_user(const HeddleSite *site)
{
    if (!site || !(site->flags & HEDDLE_IS_IN_LIBRARY) || !latest)
        return site;
    latest->state = latest->state ? latest->state : NEW(lasting_arena(), Map);
    HeddleSite *own = map_get(latest->state, site);
    if (own)
        return own;
    map_put(lasting_arena(), latest->state, site, own = NEW(lasting_arena(), HeddleSite));
    *own = *site;
    own->place = latest->place;
    own->place.function = site->place.function;
    own->name = "";
    own->feeds = site_for_user(site->feeds);
    number_site(own);
    return own;
}
