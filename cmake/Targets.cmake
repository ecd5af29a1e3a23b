# What the C++ compiler links that the C compiler does not, such as stdc++ and m.
set(statwright_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM statwright_cxx_runtime "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})

# statwright_sources(VARIABLE FOLDER...) lists every .cpp file under the folders.
function(statwright_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# statwright_target(TARGET [RTTI]) gives one of the project's own targets its language level, warnings, strict
# floating point and the internal headers. RTTI is off unless asked for: the core has none, so a class that derives
# from one of its interfaces would not link. In a unity build, the files of each folder are compiled as one.
function(statwright_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "RTTI" "" "")
  set_target_properties(${target} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${STATWRIGHT_WERROR} UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${statwright_SOURCE_DIR}/include ${statwright_SOURCE_DIR}/src)

  target_compile_definitions(${target} PRIVATE $<$<CONFIG:Dev,Debug>:STATWRIGHT_ASSERTS>)
  target_link_libraries(${target} PRIVATE statwright_exact)

  if(MSVC)
    # Warning 5030 is for each [[gnu::...]], which is only a hint to the optimiser.
    target_compile_options(${target} PRIVATE /W3 /wd5030 /utf-8 /bigobj)
    set(no_rtti /GR-)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
    set(no_rtti -fno-rtti)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Unoptimised code has more sections than an ordinary object file can hold.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping copies inside std::string that cannot happen (its bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND LINUX)
    # Clang 19 reports a deprecated call inside libstdc++ 12's own std::stable_sort. GCC still checks ours.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes a source file that a unity unit includes for a header. Having inlined across files, it also takes the
    # strings of a nested aggregate for uninitialised.
    target_compile_options(${target} PRIVATE
      -Wno-maybe-uninitialized $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  endif()
  if(NOT arg_RTTI)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${no_rtti}>)
  endif()

  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    # The rooms of these two stay together, so that the compiler can inline across them.
    string(REGEX REPLACE "/src/(rules|runtime)/[^/]+$" "/src/\\1" folder ${folder})
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
