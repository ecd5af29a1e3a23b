# A game in plain C: it never enables C++.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

include(../statwright.cmake)
add_programs(core main.c)
if(NOT STATWRIGHT_GIT_URL)
  add_programs(tools tools.c)
endif()
