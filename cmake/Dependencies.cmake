# Finds what Heddle is built with. scripts/packages knows the Debian packages.

find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(HEDDLE_LLVM_CONFIG)
  foreach(query version bindir libdir includedir has-rtti)
    execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query} OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
endif()
if(NOT llvm_version MATCHES "^22\\.")
  message(FATAL_ERROR "Heddle needs LLVM 22. Run scripts/build, or point HEDDLE_LLVM_CONFIG at its llvm-config.")
endif()

function(heddle_import name library package)
  find_library(HEDDLE_${name}_LIBRARY NAMES ${library} PATHS ${llvm_libdir} NO_DEFAULT_PATH)
  if(NOT HEDDLE_${name}_LIBRARY)
    message(FATAL_ERROR "Heddle needs LLVM 22's ${library} library (Debian: ${package}). Run scripts/build.")
  endif()
  add_library(Heddle::${name} UNKNOWN IMPORTED)
  set_target_properties(Heddle::${name} PROPERTIES IMPORTED_LOCATION ${HEDDLE_${name}_LIBRARY})
  target_include_directories(Heddle::${name} INTERFACE ${llvm_includedir})
endfunction()

heddle_import(llvm LLVM llvm-22-dev)
heddle_import(libclang clang libclang-22-dev)
heddle_import(openmp omp libomp-22-dev)
heddle_import(isl PollyISL libpolly-22-dev)
set(CMAKE_INSTALL_RPATH ${llvm_libdir})
if(NOT llvm_has-rtti)
  target_compile_options(Heddle::llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# libLLVM exports an isl of its own, and mixing two copies crashes. So the plugin links one statically and hides it.
target_include_directories(Heddle::isl INTERFACE ${llvm_includedir}/polly)
target_link_options(Heddle::isl INTERFACE LINKER:--exclude-libs,ALL)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(MPI IMPORTED_TARGET mpi-c)
