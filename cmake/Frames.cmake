# The frames of device kernels, as one file of bitcode that the plugin embeds. It stays unoptimized, since its loops are
# unrolled only once a nest's constants are known. The version of PTX is named, since Clang would take it from a CUDA
# Toolkit, and without one take a version that is too old.

set(frames ${PROJECT_BINARY_DIR}/frames/all.bc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/frames)
file(GLOB frame_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/transform/frames/*.c)

function(heddle_frame name source)
  set(bitcode ${PROJECT_BINARY_DIR}/frames/${name}.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${source} DEPFILE ${bitcode}.d VERBATIM
    COMMAND ${llvm_bindir}/clang --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx70 -nogpulib
      -ffreestanding -std=c17 -O2 -fno-strict-aliasing -Xclang -disable-llvm-passes -Wall -Wextra -Werror
      -I${PROJECT_SOURCE_DIR} ${ARGN} -MD -MF ${bitcode}.d -emit-llvm -c ${source} -o ${bitcode})
  set(frame_parts ${frame_parts} ${bitcode} PARENT_SCOPE)
endfunction()

foreach(source ${frame_sources})
  cmake_path(GET source STEM name)
  heddle_frame(${name} ${source})
endforeach()
heddle_frame(narrow_contraction ${PROJECT_SOURCE_DIR}/transform/frames/contraction.c -DNARROW)

add_custom_command(OUTPUT ${frames} DEPENDS ${frame_parts} VERBATIM
  COMMAND ${llvm_bindir}/llvm-link ${frame_parts} -o ${frames})
set_source_files_properties(transform/device/framing.c PROPERTIES
  OBJECT_DEPENDS ${frames} COMPILE_DEFINITIONS HEDDLE_FRAMES="${frames}")
