# statwright_exact holds the options that give the same bits on every platform. They undo whatever a game's build has
# set, so they must come last: the options of a linked target follow all others, and CMake drops no part of a SHELL:
# group as a repeat. src/base/exact.h refuses to compile where they did not take.

include(CheckCXXSourceCompiles)

set(gnu_options -fno-fast-math -fno-unsafe-math-optimizations -fno-finite-math-only -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # At link time GCC would take some of these from the game's objects.
  set(options ${gnu_options} -fno-single-precision-constant -fno-lto)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  set(options /fp:precise /GL-)
else()
  # Clang marks each operation, so it is safe under link-time optimisation. It warns of each option that is undone.
  set(options ${gnu_options} -Wno-unknown-warning-option -Wno-overriding-option -Wno-overriding-t-option)
endif()

# The x87 keeps more bits than a double has.
check_cxx_source_compiles("
  #if !defined(__i386__) && !defined(__x86_64__)
  #error
  #endif
  int main() {}" STATWRIGHT_X86)
if(STATWRIGHT_X86)
  list(APPEND options -msse2 -mfpmath=sse)
endif()

if(MSVC AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  list(TRANSFORM options PREPEND /clang:)
  list(PREPEND options /fp:precise)
endif()

list(JOIN options " " options)
add_library(statwright_exact INTERFACE)
target_compile_options(statwright_exact INTERFACE "SHELL:${options}")
target_compile_definitions(statwright_exact INTERFACE STATWRIGHT_NO_CONTRACTION)
