cmake_minimum_required(VERSION 3.25)
project(Heddle VERSION 0.1.0 DESCRIPTION "An automatic parallelizer" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installed one, and both can be moved.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/Precompiling.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Another compiler's false alarms must not stop an installation.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION MATCHES "^22\\.")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
add_compile_definitions(_GNU_SOURCE HEDDLE_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# Every source file of the named folders.
function(heddle_sources variable)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${c_patterns} ${cpp_patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

heddle_sources(support_sources support)
add_library(support STATIC ${support_sources})
target_link_libraries(support PUBLIC PkgConfig::JSON_C)

heddle_sources(bridge_sources bridge)
add_library(bridge STATIC ${bridge_sources})
set_target_properties(bridge PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(bridge PUBLIC Heddle::llvm)
heddle_precompile_llvm_headers(bridge)

heddle_sources(directive_sources directives)
add_library(directives STATIC ${directive_sources})
set_target_properties(directives PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(directives PUBLIC support)

include(cmake/Frames.cmake)
heddle_sources(plugin_sources passes analysis transform transform/device transform/directives transform/fortran transform/printout transform/spans transform/teams transform/worksharing transform/watch transform/debug)
list(FILTER plugin_sources EXCLUDE REGEX "/passes/pragmas\\.cpp$")
add_library(plugin MODULE ${plugin_sources})
set_target_properties(plugin PROPERTIES OUTPUT_NAME heddle PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_link_libraries(plugin PRIVATE directives support Heddle::isl bridge PkgConfig::JSON_C m)

# Clang itself has the symbols that this library needs.
heddle_sources(pragma_sources passes/dvmh bridge/clang)
add_library(pragmas MODULE passes/pragmas.cpp ${pragma_sources})
set_target_properties(pragmas PROPERTIES OUTPUT_NAME heddle-pragmas PREFIX "" C_VISIBILITY_PRESET hidden)
target_link_libraries(pragmas PRIVATE directives Heddle::llvm)

heddle_sources(runtime_sources runtime runtime/memory runtime/cuda runtime/cuda/simulator runtime/cluster runtime/dvmh runtime/profile)
add_library(runtime STATIC ${runtime_sources})
set_target_properties(runtime PROPERTIES OUTPUT_NAME heddle_rt ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

heddle_sources(debug_sources runtime/debug)
add_library(debugger STATIC ${debug_sources})
set_target_properties(debugger PROPERTIES OUTPUT_NAME heddle_debug ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS debugger ARCHIVE DESTINATION lib)

if(MPI_FOUND)
  heddle_sources(cluster_sources runtime/cluster/mpi runtime/cluster/pages runtime/dvmh/cluster)
  add_library(cluster STATIC ${cluster_sources})
  target_link_libraries(cluster PRIVATE PkgConfig::MPI)
  set_target_properties(cluster PROPERTIES OUTPUT_NAME heddle_mpi ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  install(TARGETS cluster ARCHIVE DESTINATION lib)
  # benchmarks/ranks builds these itself; the target gives the linter their flags.
  heddle_sources(rival_sources benchmarks/mpi)
  add_library(rivals OBJECT EXCLUDE_FROM_ALL ${rival_sources})
  target_link_libraries(rivals PRIVATE PkgConfig::MPI)
  list(GET MPI_LINK_LIBRARIES 0 mpi_library)
endif()

add_subdirectory(toolchain)
add_subdirectory(driver)
add_subdirectory(advisor-server)

include(cmake/Packaging.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
