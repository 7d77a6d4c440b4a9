heddle_sources(linker_sources driver/linker)
add_executable(heddle-ld ${linker_sources})
target_link_libraries(heddle-ld PRIVATE toolchain bridge)

add_executable(heddle-cc cc.c)
add_executable(heddle-c++ cc.c)
target_compile_definitions(heddle-cc PRIVATE HEDDLE_CLANG="clang")
target_compile_definitions(heddle-c++ PRIVATE HEDDLE_CLANG="clang++")
target_link_libraries(heddle-cc PRIVATE toolchain)
target_link_libraries(heddle-c++ PRIVATE toolchain)

# It needs nothing of Flang's until it runs.
add_executable(heddle-fc cc.c)
target_compile_definitions(heddle-fc PRIVATE HEDDLE_CLANG="flang")
target_link_libraries(heddle-fc PRIVATE toolchain)

heddle_sources(rewrite_sources rewrite rewrite/annotation rewrite/annotation/dvmh rewrite/annotation/fortran
  rewrite/annotation/program rewrite/loops rewrite/syntax)
heddle_sources(command_sources driver/analysing driver/checking driver/debugging driver/editing driver/prediction
  driver/profiling driver/reports driver/running driver/trying)
add_executable(heddle heddle.c call.c config.c ${command_sources} ${rewrite_sources})
target_link_libraries(heddle PRIVATE projects PkgConfig::ZSTD m)
include(prediction/Probes.cmake)
include(reports/Assets.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Tools.cmake)

install(TARGETS heddle heddle-cc heddle-c++ heddle-fc heddle-ld RUNTIME DESTINATION bin)
