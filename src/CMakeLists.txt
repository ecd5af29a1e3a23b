# Each part is compiled once, and its objects go into both the static and the shared library.
function(statwright_objects part)
  set(objects statwright_${part}_objects)
  add_library(${objects} OBJECT ${ARGN})
  statwright_target(${objects})
  set_target_properties(${objects} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${objects} PRIVATE STATWRIGHT_VERSION_TEXT="${PROJECT_VERSION}")
  if(STATWRIGHT_SHARED AND WIN32)
    target_compile_definitions(${objects} PRIVATE STATWRIGHT_EXPORT)
  endif()
endfunction()

# statwright_library(NAME STATIC|SHARED FILE_NAME PART...) defines statwright::NAME.
function(statwright_library name type file_name)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:statwright_\\1_objects>" OUTPUT_VARIABLE objects)
  add_library(statwright_${name} ${type} ${objects})
  if(XCODE)
    # Xcode does not link a library that has only objects.
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "namespace sw { char ${name}_library; }\n")
    target_sources(statwright_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  endif()
  add_library(statwright::${name} ALIAS statwright_${name})
  target_include_directories(statwright_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(statwright_${name} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file_name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(type STREQUAL "STATIC")
    # A game in plain C is linked by the C compiler.
    target_link_libraries(statwright_${name} INTERFACE "$<$<LINK_LANGUAGE:C>:${statwright_cxx_runtime}>")
  elseif(LINUX)
    target_link_options(statwright_${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  elseif(MSVC)
    # The import library would take the static library's name.
    set_target_properties(statwright_${name} PROPERTIES ARCHIVE_OUTPUT_NAME ${file_name}-import)
  endif()
endfunction()

statwright_sources(core_sources base syntax rules compile load runtime api/core)
statwright_objects(core ${core_sources})
if(NOT MSVC)
  target_compile_options(statwright_core_objects PRIVATE -fno-exceptions)
endif()
statwright_library(core STATIC statwright core)
if(EMSCRIPTEN)
  # Loading takes up to 1 MiB of stack, and the default is 64 KiB. This comes after a game's own link options, so a game
  # that needs more says so with the property.
  set(asked $<TARGET_PROPERTY:STATWRIGHT_STACK_SIZE>)
  target_link_options(statwright_core INTERFACE -sSTACK_SIZE=$<IF:$<BOOL:${asked}>,${asked},5MB>)
endif()
if(STATWRIGHT_SHARED)
  statwright_library(core_shared SHARED statwright core)
endif()

if(NOT STATWRIGHT_TOOLS)
  return()
endif()

statwright_require(fmt nlohmann_json)
find_package(Threads REQUIRED GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/Utf8proc.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/BoostMath.cmake)

# The libraries that the tools are written with. Header-only {fmt} leaves nothing to install beside the packages, but
# is slow to compile file by file, so the development presets link it.
option(STATWRIGHT_LINK_FMT "Link the compiled {fmt} library in place of using its headers alone" OFF)
add_library(statwright_tools_dependencies INTERFACE)
target_link_libraries(statwright_tools_dependencies INTERFACE
  $<IF:$<BOOL:${STATWRIGHT_LINK_FMT}>,fmt::fmt,fmt::fmt-header-only> nlohmann_json::nlohmann_json Threads::Threads
  statwright_utf8proc)

set(packs ${PROJECT_SOURCE_DIR}/packs)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedPacks.cmake)
set(bundled ${CMAKE_CURRENT_BINARY_DIR}/generated/bundled_files.cpp)
file(GLOB_RECURSE pack_files CONFIGURE_DEPENDS ${packs}/*)
file(CONFIGURE OUTPUT pack_files.txt CONTENT "${pack_files}") # Changes when a file is removed.
add_custom_command(OUTPUT ${bundled}
  COMMAND ${CMAKE_COMMAND} -D PACKS=${packs} -D OUTPUT=${bundled} -P ${embed}
  DEPENDS ${embed} ${pack_files} ${CMAKE_CURRENT_BINARY_DIR}/pack_files.txt
  COMMENT "Embedding the bundled packs"
  VERBATIM)

statwright_sources(tools_sources analysis report api/tools)
set(collect ${PROJECT_SOURCE_DIR}/cmake/CollectPhrases.cmake)
set(phrases ${CMAKE_CURRENT_BINARY_DIR}/generated/engine_phrases.cpp)
file(GLOB_RECURSE speaking_files CONFIGURE_DEPENDS *.cpp *.h)
add_custom_command(OUTPUT ${phrases}
  COMMAND ${CMAKE_COMMAND} -D SOURCES=${CMAKE_CURRENT_SOURCE_DIR} -D OUTPUT=${phrases} -P ${collect}
  DEPENDS ${collect} ${speaking_files}
  COMMENT "Collecting the engine's phrases"
  VERBATIM)
set_source_files_properties(${phrases} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

statwright_objects(tools ${tools_sources} ${bundled} ${phrases})
target_link_libraries(statwright_tools_objects PRIVATE statwright_tools_dependencies statwright_boost_math)
set_source_files_properties(analysis/solve/line_search.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
statwright_library(tools STATIC statwright-tools tools)
target_link_libraries(statwright_tools
  INTERFACE statwright_core Threads::Threads $<BUILD_INTERFACE:statwright_tools_dependencies>)
if(STATWRIGHT_SHARED)
  # The tools use the core's hidden internals, so their shared library holds the core too.
  statwright_library(tools_shared SHARED statwright-tools core tools)
  target_link_libraries(statwright_tools_shared PRIVATE statwright_tools_dependencies)
endif()
