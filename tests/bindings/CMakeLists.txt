# statwright_bindings(HEADER PACK ARGUMENT...) writes a header in this build folder.
function(statwright_bindings header pack)
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${header}
    COMMAND statwright_cli bindings ${pack} --for c++ ${ARGN} > ${CMAKE_CURRENT_BINARY_DIR}/${header}
    DEPENDS statwright_cli ${pack}
    VERBATIM)
endfunction()

statwright_bindings(before.hpp ${CMAKE_CURRENT_SOURCE_DIR}/before.stat)
statwright_bindings(after.hpp ${CMAKE_CURRENT_SOURCE_DIR}/after.stat --namespace camp::after)
statwright_bindings(raid.hpp ${root}/tests/determinism/raid.stat --namespace raid)
statwright_bindings(shattered.hpp ${root}/packs/shattered/pack.stat)
add_executable(bindings_tests bindings_test.cpp before.hpp after.hpp raid.hpp shattered.hpp)
add_test(NAME tests/bindings COMMAND bindings_tests WORKING_DIRECTORY ${root})
target_link_libraries(bindings_tests PRIVATE GTest::gtest_main)

set(guide ${CMAKE_CURRENT_BINARY_DIR}/guide)
set(guide_script ${root}/tests/examples/guide.py)
add_custom_command(OUTPUT ${guide}/main.cpp ${guide}/camp.stat
  COMMAND Python3::Interpreter -B ${guide_script} extract ${root}/docs/bindings.md cpp ${guide}
  DEPENDS ${guide_script} ${root}/docs/bindings.md
  VERBATIM)
statwright_bindings(guide/camp.hpp ${guide}/camp.stat)
add_executable(bindings_guide ${guide}/main.cpp ${guide}/camp.hpp)
add_test(NAME docs/bindings.md COMMAND Python3::Interpreter -B ${guide_script} check ${guide} $<TARGET_FILE:bindings_guide>)

# The output promises to compile as C++17 too.
file(CONFIGURE OUTPUT cpp17.cpp CONTENT [[
#include "before.hpp"
bool binds(const statwright::Rules& rules) { return camp_rules::bind(rules).ok(); }
]])
add_library(bindings_cpp17 OBJECT ${CMAKE_CURRENT_BINARY_DIR}/cpp17.cpp)
add_dependencies(bindings_cpp17 bindings_tests)

foreach(target IN ITEMS bindings_tests bindings_guide bindings_cpp17)
  statwright_target(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE statwright::core)
endforeach()
set_target_properties(bindings_cpp17 PROPERTIES CXX_STANDARD 17)

# The npm package's types for the JSON call follow the table of commands.
set(requests ${root}/bindings/js/src/generated/requests.ts)
add_executable(request_types ${root}/bindings/generator/request_types.cpp)
statwright_target(request_types)
target_link_libraries(request_types PRIVATE statwright::tools)
add_test(NAME bindings/js/requests COMMAND request_types ${requests} --check)
add_custom_target(update_request_types COMMAND request_types ${requests} VERBATIM)
