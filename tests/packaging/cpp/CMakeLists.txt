# A game in C++.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

include(../statwright.cmake)
add_programs(core main.cpp)
