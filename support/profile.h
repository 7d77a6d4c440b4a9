/* What the driver, which writes a profile, and the plugin both know it by. */
#ifndef HEDDLE_SUPPORT_PROFILE_H
#define HEDDLE_SUPPORT_PROFILE_H

#define PROFILE_FORMAT "heddle profile"

enum { PROFILE_SCHEMA = 1 };

#endif
