# The Lua module, for the interpreter whose lua.h is in LUA_INCDIR. The rockspec runs this.
cmake_minimum_required(VERSION 3.25)
project(statwright_lua LANGUAGES C CXX)
include(../scripting/Module.cmake)

statwright_module(statwright module.cpp values.cpp)
target_include_directories(statwright SYSTEM PRIVATE ${LUA_INCDIR})

# Lua's own functions come from the program that loads the module.
if(WIN32)
  target_link_libraries(statwright PRIVATE ${LUA_LIBRARY})
elseif(APPLE)
  target_link_options(statwright PRIVATE LINKER:-undefined,dynamic_lookup)
endif()

# Where the rockspec looks. The expression keeps Visual Studio from adding a folder.
set_target_properties(statwright PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
