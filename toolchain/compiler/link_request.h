/* How heddle-cc instructs heddle-ld, which Clang starts in between. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_LINK_REQUEST_H
#define HEDDLE_TOOLCHAIN_COMPILER_LINK_REQUEST_H

/* The real linker. */
#define LINKER_VARIABLE "HEDDLE_REAL_LINKER"

/* The plugin's settings for the whole program, one a line. */
#define SETTINGS_VARIABLE "HEDDLE_LINK_SETTINGS"

#endif
