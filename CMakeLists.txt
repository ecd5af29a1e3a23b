cmake_minimum_required(VERSION 3.25)
project(statwright VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Game character stats from one readable rules file")

# As part of a game's build, only the core is made, and no other package is looked for.
include(CMakeDependentOption)
option(STATWRIGHT_TOOLS "Build the tools library and the command line" ${PROJECT_IS_TOP_LEVEL})
option(STATWRIGHT_SHARED "Build shared libraries beside the static ones" ${PROJECT_IS_TOP_LEVEL})
option(STATWRIGHT_INSTALL "Make install rules and packages" ${PROJECT_IS_TOP_LEVEL})
option(STATWRIGHT_WERROR "Treat warnings as errors" OFF)
cmake_dependent_option(STATWRIGHT_CLI "Build the command line" ON STATWRIGHT_TOOLS OFF)
cmake_dependent_option(STATWRIGHT_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL} STATWRIGHT_TOOLS OFF)
cmake_dependent_option(STATWRIGHT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} STATWRIGHT_CLI OFF)
cmake_dependent_option(STATWRIGHT_BENCH "Build the benchmarks" OFF STATWRIGHT_TOOLS OFF)

# A folder at a time builds sooner, and lets the runtime's files be inlined into each other, which its speed rests on.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/TopLevel.cmake)
endif()
include(cmake/ExactArithmetic.cmake)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)

if(STATWRIGHT_TESTS)
  enable_testing()
endif()
foreach(folder IN ITEMS cli examples bench tests)
  string(TOUPPER ${folder} part)
  if(STATWRIGHT_${part})
    add_subdirectory(${folder})
  endif()
endforeach()

if(STATWRIGHT_INSTALL)
  include(cmake/Install.cmake)
endif()
