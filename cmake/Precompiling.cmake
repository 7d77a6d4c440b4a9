# Precompiles the LLVM headers that a target's files include, since parsing them is most of the time that those take.
# A header that is first included after configuring is parsed as usual.
function(heddle_precompile_llvm_headers target)
  get_target_property(sources ${target} SOURCES)
  set(headers)
  foreach(source ${sources})
    file(STRINGS ${source} includes REGEX "^#include <llvm/")
    list(TRANSFORM includes REPLACE "^#include (<[^>]*>).*" "\\1")
    list(APPEND headers ${includes})
  endforeach()
  list(REMOVE_DUPLICATES headers)
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
