# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

install(TARGETS plugin pragmas runtime LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES runtime/abi.h runtime/device_abi.h runtime/device_call.h runtime/cluster_abi.h runtime/dvmh_abi.h
  DESTINATION include/heddle)
foreach(header dvm.h dvmh.h)
  configure_file(include/heddle/${header} include/heddle/${header} COPYONLY)
  install(FILES include/heddle/${header} DESTINATION include/heddle)
endforeach()

# These go into the build tree first, so that find_package and pkg-config work with that too.
set(package_directory ${PROJECT_BINARY_DIR}/lib/cmake/Heddle)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package_directory}/HeddleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/package/HeddleConfig.cmake ${package_directory}/HeddleConfig.cmake COPYONLY)
configure_file(cmake/package/replace-compiler ${package_directory}/replace-compiler COPYONLY)
configure_file(cmake/package/heddle.pc.in lib/pkgconfig/heddle.pc @ONLY)
install(FILES ${package_directory}/HeddleConfig.cmake ${package_directory}/HeddleConfigVersion.cmake DESTINATION lib/cmake/Heddle)
install(PROGRAMS ${package_directory}/replace-compiler DESTINATION lib/cmake/Heddle)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/heddle.pc DESTINATION lib/pkgconfig)

install(FILES docs/man/heddle.1 docs/man/heddle-cc.1 DESTINATION share/man/man1)
install(FILES docs/man/heddle-cc.1 DESTINATION share/man/man1 RENAME heddle-c++.1)
foreach(command heddle heddle-cc heddle-c++)
  install(FILES driver/completion.bash DESTINATION share/bash-completion/completions RENAME ${command})
endforeach()
install(FILES README.md LICENSE DESTINATION share/doc/heddle)
install(DIRECTORY docs DESTINATION share/doc/heddle PATTERN man EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "automatic parallelizer for C")
set(CPACK_PACKAGE_DESCRIPTION "Heddle runs the loops of a sequential program on threads or a GPU,\nand says of every other loop why it could not.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, llvm-22, libllvm22, libclang1-22, libomp-22-dev, libjson-c5")
include(CPack)
