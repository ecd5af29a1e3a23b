if(NOT TARGET statwright_cli)
  return()
endif()

set(scripts changes gate formats json_keys controls gettext refresh)
if(UNIX)
  list(APPEND scripts terminal)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME tests/reports/${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND Python3::Interpreter -B test_${script}.py)
  set_tests_properties(tests/reports/${script} PROPERTIES ENVIRONMENT "STATWRIGHT=$<TARGET_FILE:statwright_cli>")
endforeach()
