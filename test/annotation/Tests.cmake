file(GLOB inputs CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/lit/annotation/Inputs/*.c)
heddle_python_test(annotation.round_trip -m annotation.round_trip --model openmp --model dvmh ${inputs})

# GCC and Clang take each directive at its word, so a wrong one shows here first.
file(GLOB cases CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_SOURCE_DIR}/cases/alias_*.c ${CMAKE_CURRENT_SOURCE_DIR}/cases/array_private_*.c
  ${CMAKE_CURRENT_SOURCE_DIR}/cases/loop_forms_*.c ${CMAKE_CURRENT_SOURCE_DIR}/cases/reduction_*.c
  ${CMAKE_CURRENT_SOURCE_DIR}/cases/scalar_*.c)
heddle_python_test(annotation.cases -m annotation.round_trip --model openmp ${cases})
heddle_python_test(annotation.project -m annotation.round_trip ${PROJECT_SOURCE_DIR}/benchmarks/programs/heat_project)
heddle_python_test(annotation.random_nests -m annotation.random_programs --count 30)
heddle_python_test(annotation.random_phases -m annotation.random_programs --kind phases --model distributed --count 10)

set(distributed -m annotation.round_trip --model distributed lit/annotation/Inputs/distributed.c)
heddle_python_test(annotation.device ${distributed} --target cuda-sim)
if(MPI_FOUND)
  heddle_python_test(annotation.cluster ${distributed} --target mpi)
endif()
