# Defines statwright_utf8proc, which gives the width of text. It is always a static library, so that the command line
# and the shared libraries need nothing beside them: the system's, or else a pinned release compiled here.

find_library(STATWRIGHT_UTF8PROC_LIBRARY libutf8proc.a)
find_path(STATWRIGHT_UTF8PROC_HEADERS utf8proc.h)
if(STATWRIGHT_UTF8PROC_LIBRARY AND STATWRIGHT_UTF8PROC_HEADERS AND NOT CMAKE_CROSSCOMPILING)
  add_library(statwright_utf8proc STATIC IMPORTED GLOBAL)
  set_target_properties(statwright_utf8proc PROPERTIES IMPORTED_LOCATION ${STATWRIGHT_UTF8PROC_LIBRARY})
  target_include_directories(statwright_utf8proc INTERFACE ${STATWRIGHT_UTF8PROC_HEADERS})
else()
  include(FetchContent)
  # The library is one C file. Naming a folder that has no CMakeLists.txt leaves its own build and install rules out.
  FetchContent_Declare(utf8proc
    GIT_REPOSITORY https://github.com/JuliaStrings/utf8proc.git GIT_TAG v2.8.0 GIT_SHALLOW ON SOURCE_SUBDIR data)
  FetchContent_MakeAvailable(utf8proc)
  add_library(statwright_utf8proc STATIC ${utf8proc_SOURCE_DIR}/utf8proc.c)
  set_target_properties(statwright_utf8proc PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(statwright_utf8proc SYSTEM INTERFACE ${utf8proc_SOURCE_DIR})
  target_compile_definitions(statwright_utf8proc PRIVATE UTF8PROC_STATIC)
endif()
target_compile_definitions(statwright_utf8proc INTERFACE UTF8PROC_STATIC)
