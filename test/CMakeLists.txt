find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The python3 on the PATH may be a version manager's script, which every test would have to wait for.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable)"
  OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

set(test_environment HEDDLE_BIN=${PROJECT_BINARY_DIR}/bin HEDDLE_CLANG=${llvm_bindir}/clang PYTHONDONTWRITEBYTECODE=1)

function(heddle_python_test name)
  add_test(NAME ${name} COMMAND ${python} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600)
endfunction()

heddle_python_test(random_nests random_nests.py)
heddle_python_test(random_tiles random_nests.py --kind tiles)
heddle_python_test(lit ${llvm_bindir}/lit -sv lit -Doutput=${CMAKE_CURRENT_BINARY_DIR}/lit -Dllvm=${llvm_bindir})
heddle_python_test(device.random_nests random_nests.py --target cuda-sim --count 40)
heddle_python_test(device.random_tiles random_nests.py --target cuda-sim --kind tiles --count 30)
heddle_python_test(device.traffic device_traffic.py)
set_tests_properties(random_nests random_tiles device.random_nests device.random_tiles lit PROPERTIES PROCESSORS 2)

# Sets `variable` to the programs that match the patterns. Those in Fortran need Flang.
function(heddle_test_programs variable)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  if(NOT EXISTS ${llvm_bindir}/flang)
    list(FILTER found EXCLUDE REGEX "\\.f90$|/test/fortran/cases/[^/]*$")
  endif()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

heddle_test_programs(programs cases/*.c cases/*.cpp styles/*.c styles/*.cpp styles/*.f90 fortran/cases/*
  ${PROJECT_SOURCE_DIR}/benchmarks/programs/*)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  heddle_python_test(program.${name} program.py ${program})
  heddle_python_test(device.${name} device_program.py ${program})
endforeach()

if(MPI_FOUND)
  heddle_python_test(cluster.random_nests random_nests.py --target mpi --count 40 --jobs 1)
  heddle_python_test(cluster.random_tiles random_nests.py --target mpi --kind tiles --count 30 --jobs 1)
  heddle_python_test(cluster.random_phases random_phases.py --count 15)
  # Ranks that wait for each other crawl while another test takes their cores.
  set_tests_properties(cluster.random_nests cluster.random_tiles cluster.random_phases PROPERTIES RUN_SERIAL ON)
  foreach(program ${programs})
    cmake_path(GET program STEM name)
    heddle_python_test(cluster.${name} cluster_program.py ${program})
  endforeach()
endif()

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/benchmarks/gpu/kernels/*.c)
heddle_python_test(device.assembling assembling.py ${programs} ${kernels})
set_tests_properties(device.assembling PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2 TIMEOUT 1800)

# The runtime's tests run twice: as it ships, and under the address and undefined-behaviour sanitizers.
# Only the first has compile commands, since clang-tidy checks a file once for each.
add_library(runtime_sanitized STATIC ${runtime_sources})
target_compile_options(runtime_sanitized PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all -g)
target_link_options(runtime_sanitized PUBLIC -fsanitize=address,undefined)
set_target_properties(runtime_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(library runtime runtime_sanitized)
  foreach(part launch tiles guards cost directory ledger)
    set(test ${library}.${part})
    add_executable(${test} runtime/${part}.c)
    target_link_libraries(${test} PRIVATE ${library} Heddle::openmp PkgConfig::CMOCKA m)
    set_target_properties(${test} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${test} COMMAND ${test})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT
      "HEDDLE_FORCE=1;OMP_WAIT_POLICY=passive;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/runtime/leaks.txt")
    if(library STREQUAL runtime_sanitized)
      set_target_properties(${test} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */Tests.cmake)
foreach(suite ${suites})
  include(${suite})
endforeach()
