# A project of its own, which takes the core as a game would, so that any toolchain can build it.
cmake_minimum_required(VERSION 3.25)
project(determinism LANGUAGES C CXX)

add_subdirectory(../../.. statwright)

add_executable(host host.c)
statwright_target(host)
target_link_libraries(host PRIVATE statwright::core)
