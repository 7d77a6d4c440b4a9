/* What every file has under -fheddle-dvmh, without an #include. */
#ifndef HEDDLE_DVMH_H
#define HEDDLE_DVMH_H
#pragma clang system_header

#define _DVMH 1

#ifndef __ASSEMBLER__

/* What an empty DVM(...) becomes. After the comma, ## keeps the program's macros out of the directive's keywords. */
#define HEDDLE_DVM(...) HEDDLE_DVM_PRAGMA(DVM, ##__VA_ARGS__)
#define HEDDLE_DVM_PRAGMA(...) _Pragma(#__VA_ARGS__)

#ifdef __cplusplus
extern "C" {
#endif

/* Only rank 0 runs the program, so there is nobody to wait for. */
void dvmh_barrier(void);

/* Seconds on a clock that never goes back. The second name is the older system's. */
double dvmh_wtime(void);
double dvtime_(void);

/* The ranks stand in one line: there is one axis, and every other has length 1. Axes count from 1. */
int dvmh_get_total_num_procs(void);
int dvmh_get_num_proc_axes(void);
int dvmh_get_num_procs(int axis);

#ifdef __cplusplus
}
#endif

#endif
#endif
