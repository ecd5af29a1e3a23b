# Those that read files run from the repository's root.
function(statwright_example name)
  add_executable(${name} ${ARGN})
  statwright_target(${name})
  # The oldest standard that the C++ layer supports, and no exceptions, as in many games.
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
  endif()
  target_link_libraries(${name} PRIVATE statwright::core)
endfunction()

statwright_example(start_c start/start.c)
statwright_example(start_cpp start/start.cpp)
statwright_sources(sources arena)
statwright_example(arena ${sources})

# Its rules are built in, so it runs from anywhere.
statwright_example(netplay netplay/main.cpp)
file(READ netplay/netplay.stat rules)
file(CONFIGURE OUTPUT netplay_rules.h CONTENT "constexpr char rules_text[] = R\"stat(@rules@)stat\";\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS netplay/netplay.stat)
target_include_directories(netplay PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
