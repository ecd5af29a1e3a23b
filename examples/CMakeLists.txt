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

# Its names are printed by the command line, so that has to run here.
if(TARGET statwright_cli AND NOT CMAKE_CROSSCOMPILING)
  set(names ${CMAKE_CURRENT_BINARY_DIR}/arena_names.hpp)
  file(GLOB shattered ${PROJECT_SOURCE_DIR}/packs/shattered/*.stat)
  add_custom_command(OUTPUT ${names}
    COMMAND statwright_cli bindings ${CMAKE_CURRENT_SOURCE_DIR}/arena/arena.stat --for c++ --namespace arena_rules > ${names}
    DEPENDS statwright_cli arena/arena.stat ${shattered})
  statwright_sources(sources arena)
  statwright_example(arena ${sources} ${names})
  target_include_directories(arena SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()

# Its rules are built in, so it runs from anywhere.
statwright_example(netplay netplay/main.cpp)
file(READ netplay/netplay.stat rules)
file(CONFIGURE OUTPUT netplay_rules.h CONTENT "constexpr char rules_text[] = R\"stat(@rules@)stat\";\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS netplay/netplay.stat)
target_include_directories(netplay PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
