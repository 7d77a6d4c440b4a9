execute_process(COMMAND ${llvm_bindir}/clang -print-target-triple OUTPUT_VARIABLE native_triple OUTPUT_STRIP_TRAILING_WHITESPACE)

add_library(driver STATIC arguments.c compile.c files.c installation.c process.c report.c)
target_link_libraries(driver PUBLIC support PkgConfig::JSON_C)
target_compile_definitions(driver PRIVATE
  HEDDLE_LLVM_BIN="${llvm_bindir}" HEDDLE_OPENMP="${HEDDLE_openmp_LIBRARY}" HEDDLE_TRIPLE="${native_triple}")

heddle_sources(compiler_sources driver/compiler)
target_sources(driver PRIVATE ${compiler_sources})

heddle_sources(linker_sources driver/linker)
if(linker_sources)
  add_executable(heddle-ld ${linker_sources} ${PROJECT_SOURCE_DIR}/bridge/objects.cpp
    ${PROJECT_SOURCE_DIR}/bridge/caching.cpp)
  target_link_libraries(heddle-ld PRIVATE driver Heddle::llvm)
  install(TARGETS heddle-ld RUNTIME DESTINATION bin)
endif()

add_executable(heddle-cc cc.c)
add_executable(heddle-c++ cc.c)
target_compile_definitions(heddle-cc PRIVATE HEDDLE_CLANG="clang")
target_compile_definitions(heddle-c++ PRIVATE HEDDLE_CLANG="clang++")
target_link_libraries(heddle-cc PRIVATE driver)
target_link_libraries(heddle-c++ PRIVATE driver)

add_executable(heddle heddle.c analyze.c compare.c config.c sandbox.c source_loops.c table.c try.c)
target_link_libraries(heddle PRIVATE driver Heddle::libclang m)

install(TARGETS heddle heddle-cc heddle-c++ RUNTIME DESTINATION bin)
