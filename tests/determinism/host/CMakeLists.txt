# A project of its own, which takes the core as a game would, so that any toolchain can build it.
cmake_minimum_required(VERSION 3.25)
project(determinism LANGUAGES C CXX)

# The two other ways in which a game's flags reach a sub-project, beside CMAKE_CXX_FLAGS.
separate_arguments(GAME_FLAGS)
add_compile_options(${GAME_FLAGS})
add_library(game_options INTERFACE)
target_compile_options(game_options INTERFACE "SHELL:$<JOIN:${GAME_FLAGS}, >")
link_libraries(game_options)

add_subdirectory(../../.. statwright)

add_executable(host host.c)
target_link_libraries(host PRIVATE statwright::core)
