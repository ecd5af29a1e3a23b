if(NOT UNIX)
  return()
endif()

add_executable(shared_rules shared_rules.c)
statwright_target(shared_rules)
target_link_libraries(shared_rules PRIVATE statwright::core Threads::Threads)
add_test(NAME shared_rules COMMAND shared_rules WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(shared_rules PROPERTIES LABELS threads)
