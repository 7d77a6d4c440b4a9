// A banded nest does not visit all tiles of its bounding box.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
