/* The macros of the older C-DVM, for any compiler. Under -fheddle-dvmh, DVM(...) is a directive. */
#ifndef HEDDLE_DVM_H
#define HEDDLE_DVM_H

#ifdef HEDDLE_DVM_PRAGMA
#define DVM(...) HEDDLE_DVM_PRAGMA(DVM, ##__VA_ARGS__)
#else
#define DVM(directive)
#endif

/* From `first` to `last`, both included, in either direction. */
#define DO(counter, first, last, step) \
    for (counter = (first); (step) > 0 ? counter <= (last) : counter >= (last); counter += (step))

#define FOR(counter, count) for (counter = 0; counter < (count); counter++)

#endif
