# The Godot addon, as a folder and a zip. GODOT is the editor's program, which writes the header that it is built on.
cmake_minimum_required(VERSION 3.25)
project(statwright_godot LANGUAGES C CXX)
include(../scripting/Module.cmake)

find_program(GODOT NAMES godot godot4 REQUIRED)
add_custom_command(OUTPUT gdextension_interface.h
  COMMAND ${GODOT} --headless --quiet --dump-gdextension-interface
  DEPENDS ${GODOT}
  VERBATIM)

statwright_module(statwright extension/classes.cpp extension/core.cpp extension/godot.cpp gdextension_interface.h)
target_include_directories(statwright SYSTEM PRIVATE ${PROJECT_BINARY_DIR})

# As statwright.gdextension lists them.
if(APPLE)
  set_target_properties(statwright PROPERTIES SUFFIX .dylib)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|ARM64")
  set_target_properties(statwright PROPERTIES OUTPUT_NAME statwright.arm64)
else()
  set_target_properties(statwright PROPERTIES OUTPUT_NAME statwright.x86_64)
endif()

set(addon ${PROJECT_BINARY_DIR}/addons/statwright)
add_custom_target(addon ALL
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${addon} statwright-godot.zip
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/addons/statwright ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/../../LICENSE ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:statwright> ${addon}/bin/$<TARGET_FILE_NAME:statwright>
  COMMAND ${CMAKE_COMMAND} -E tar cf statwright-godot.zip --format=zip addons
  VERBATIM)
add_dependencies(addon statwright)
