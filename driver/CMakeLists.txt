execute_process(COMMAND ${llvm_bindir}/clang -print-target-triple OUTPUT_VARIABLE native_triple OUTPUT_STRIP_TRAILING_WHITESPACE)

heddle_sources(fortran_sources fortran fortran/dvmh)
add_library(fortran STATIC ${fortran_sources})
target_link_libraries(fortran PUBLIC directives)

heddle_sources(compiler_sources driver/compiler driver/profiles)
add_library(driver STATIC arguments.c compile.c files.c installation.c json_file.c process.c report.c ${compiler_sources})
target_link_libraries(driver PUBLIC fortran support PkgConfig::JSON_C)
target_compile_definitions(driver PRIVATE
  HEDDLE_LLVM_BIN="${llvm_bindir}" HEDDLE_OPENMP="${HEDDLE_openmp_LIBRARY}" HEDDLE_TRIPLE="${native_triple}"
  HEDDLE_MPI="${mpi_library}")

heddle_sources(linker_sources driver/linker)
add_executable(heddle-ld ${linker_sources})
target_link_libraries(heddle-ld PRIVATE driver bridge)

add_executable(heddle-cc cc.c)
add_executable(heddle-c++ cc.c)
target_compile_definitions(heddle-cc PRIVATE HEDDLE_CLANG="clang")
target_compile_definitions(heddle-c++ PRIVATE HEDDLE_CLANG="clang++")
target_link_libraries(heddle-cc PRIVATE driver)
target_link_libraries(heddle-c++ PRIVATE driver)

# It needs nothing of Flang's until it runs.
add_executable(heddle-fc cc.c)
target_compile_definitions(heddle-fc PRIVATE HEDDLE_CLANG="flang")
target_link_libraries(heddle-fc PRIVATE driver)

# What reads projects and has them analysed, for the advisor too.
heddle_sources(project_sources driver/project)
add_library(projects STATIC analysis.c fortran_loops.c source_loops.c steps.c ${project_sources})
target_link_libraries(projects PUBLIC driver Heddle::libclang)

heddle_sources(rewrite_sources rewrite rewrite/annotation rewrite/annotation/dvmh rewrite/annotation/fortran
  rewrite/loops rewrite/syntax)
heddle_sources(command_sources driver/checking driver/debugging driver/editing driver/prediction driver/profiling driver/reports)
add_executable(heddle heddle.c analyze.c baseline.c call_options.c compare.c config.c sandbox.c table.c try.c try_builds.c
  ${command_sources} ${rewrite_sources})
target_link_libraries(heddle PRIVATE projects PkgConfig::ZSTD m)
include(prediction/Probes.cmake)
include(reports/Assets.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Tools.cmake)

install(TARGETS heddle heddle-cc heddle-c++ heddle-fc heddle-ld RUNTIME DESTINATION bin)
