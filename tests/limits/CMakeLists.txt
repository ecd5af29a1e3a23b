# The sanitizers reserve far more address space than the cap allows, and only Linux enforces it.
if(LINUX AND NOT CMAKE_CXX_FLAGS_DEV MATCHES "-fsanitize")
  foreach(group IN ITEMS text declarations running tools)
    add_test(NAME limits/${group}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:statwright_cli> ${group})
  endforeach()
endif()
