# statwright_module(TARGET SOURCE...) makes a module for a scripting language, with the core inside it. The environment
# variable STATWRIGHT_CORE may name a static core that is already built, as position-independent code.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

function(statwright_module target)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH bindings)
  file(GLOB shared CONFIGURE_DEPENDS ${bindings}/scripting/*.cpp)
  add_library(scripting OBJECT ${shared})
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE scripting)
  set_target_properties(scripting ${target} PROPERTIES
    PREFIX "" POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(scripting PUBLIC cxx_std_20)
  target_include_directories(scripting PUBLIC ${bindings} ${bindings}/../include)
  if(NOT MSVC)
    target_compile_options(scripting PUBLIC -fno-exceptions -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 sees overlapping copies inside std::string, and takes what a variant holds for uninitialised.
    target_compile_options(scripting PUBLIC -Wno-restrict -Wno-maybe-uninitialized)
  endif()
  if(LINUX)
    # A player's system may have an older C++ library, and another module may hold another Statwright.
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections,--strip-all)
  elseif(MINGW)
    target_link_options(${target} PRIVATE -static)
  endif()

  if(DEFINED ENV{STATWRIGHT_CORE})
    target_link_libraries(${target} PRIVATE $ENV{STATWRIGHT_CORE})
  else()
    add_subdirectory(${bindings}/.. core EXCLUDE_FROM_ALL)
    target_link_libraries(${target} PRIVATE statwright::core)
  endif()
endfunction()
