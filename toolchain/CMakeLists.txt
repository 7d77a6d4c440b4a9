execute_process(COMMAND ${llvm_bindir}/clang -print-target-triple OUTPUT_VARIABLE native_triple OUTPUT_STRIP_TRAILING_WHITESPACE)

heddle_sources(fortran_sources fortran fortran/dvmh)
add_library(fortran STATIC ${fortran_sources})
target_link_libraries(fortran PUBLIC directives)

heddle_sources(compiler_sources toolchain/system toolchain/compiler toolchain/profiles)
add_library(toolchain STATIC ${compiler_sources})
target_link_libraries(toolchain PUBLIC fortran support PkgConfig::JSON_C)
target_compile_definitions(toolchain PRIVATE
  HEDDLE_LLVM_BIN="${llvm_bindir}" HEDDLE_OPENMP="${HEDDLE_openmp_LIBRARY}" HEDDLE_TRIPLE="${native_triple}"
  HEDDLE_MPI="${mpi_library}")

heddle_sources(project_sources toolchain/project)
add_library(projects STATIC ${project_sources})
target_link_libraries(projects PUBLIC toolchain Heddle::libclang)
