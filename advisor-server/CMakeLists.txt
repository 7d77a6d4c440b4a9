heddle_sources(advisor_sources advisor-server advisor-server/protocol advisor-server/features advisor-server/state
  advisor-server/worker)
add_executable(heddle-advisor ${advisor_sources})
target_link_libraries(heddle-advisor PRIVATE projects m)
# Code actions come from `heddle`.
add_dependencies(heddle-advisor heddle)
install(TARGETS heddle-advisor RUNTIME DESTINATION bin)
