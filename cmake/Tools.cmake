# The libraries that `heddle check` and `heddle profile --dependences` link a program with. They are shared and export
# only the hooks, so that none of their names can clash with the program's.
foreach(tool check observe)
  heddle_sources(tool_sources runtime/watch runtime/${tool})
  add_library(${tool} MODULE ${tool_sources})
  set_target_properties(${tool} PROPERTIES OUTPUT_NAME heddle-${tool} PREFIX "")
  target_link_libraries(${tool} PRIVATE directives)
  # Each access passes through many small functions of different files.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    target_compile_options(${tool} PRIVATE -flto)
    target_link_options(${tool} PRIVATE -flto -fuse-ld=lld)
  endif()
  target_link_options(${tool} PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/runtime/watch/exports.map)
  install(TARGETS ${tool} LIBRARY DESTINATION lib)
endforeach()
