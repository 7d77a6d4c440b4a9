# The programs with which `heddle predict` measures a machine.
add_executable(heddle-probe-node ${CMAKE_CURRENT_LIST_DIR}/probes/node.c)
target_link_libraries(heddle-probe-node PRIVATE runtime Heddle::openmp m)
set(probes heddle-probe-node)
if(MPI_FOUND)
  add_executable(heddle-probe-link ${CMAKE_CURRENT_LIST_DIR}/probes/link.c)
  target_link_libraries(heddle-probe-link PRIVATE PkgConfig::MPI m)
  list(APPEND probes heddle-probe-link)
endif()
set_target_properties(${probes} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${probes} RUNTIME DESTINATION lib)
