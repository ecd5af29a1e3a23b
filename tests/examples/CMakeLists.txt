if(NOT TARGET start_c)
  return()
endif()

# 20 + 5 * (12 + 4)
foreach(start IN ITEMS start_c start_cpp)
  add_test(NAME examples/${start} COMMAND ${start} WORKING_DIRECTORY ${root})
  set_tests_properties(examples/${start} PROPERTIES PASS_REGULAR_EXPRESSION "^max_hp: 100\n$")
endforeach()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
if(TARGET arena)
  add_test(NAME examples/arena COMMAND Python3::Interpreter -B ${here}/play_arena.py $<TARGET_FILE:arena>)
endif()
add_test(NAME examples/arena.stat COMMAND statwright_cli test examples/arena/arena.stat WORKING_DIRECTORY ${root})

add_test(NAME examples/netplay COMMAND netplay --seed 7 --loss 30)
set_tests_properties(examples/netplay PROPERTIES PASS_REGULAR_EXPRESSION "\n3600 frames, 0 differences\n$")

# Each of these pages is one program.
foreach(page IN ITEMS embedding screens replication)
  set(guide ${CMAKE_CURRENT_BINARY_DIR}/${page})
  add_custom_command(OUTPUT ${guide}/guide.cpp
    COMMAND Python3::Interpreter -B ${here}/guide.py extract ${root}/docs/${page}.md cpp ${guide}
    DEPENDS guide.py ${root}/docs/${page}.md ${root}/examples/start/start.c ${root}/examples/start/start.cpp
    VERBATIM)
  add_executable(${page}_guide ${guide}/guide.cpp)
  statwright_target(${page}_guide)
  target_link_libraries(${page}_guide PRIVATE statwright::core)
  add_test(NAME docs/${page}.md
    COMMAND Python3::Interpreter -B ${here}/guide.py check ${guide} $<TARGET_FILE:${page}_guide>)
endforeach()
