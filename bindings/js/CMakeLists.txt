# The core and the tools as one WebAssembly module. Configure with `emcmake cmake`, or run ./build.
cmake_minimum_required(VERSION 3.25)
project(statwright_js LANGUAGES C CXX)

if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "This project needs Emscripten: run bindings/js/build")
endif()

# The host's copy of a header-only library will do, but its folder also holds the host's C library, which must stay out
# of sight. A library that the host lacks is downloaded by the main project.
function(borrow_headers package target folder header)
  find_path(${package}_host_headers ${folder}/${header} PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${package}_host_headers)
    return()
  endif()
  set(include ${PROJECT_BINARY_DIR}/borrowed)
  file(COPY ${${package}_host_headers}/${folder} DESTINATION ${include})
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${include})
  target_compile_definitions(${target} INTERFACE ${ARGN})
  string(TOLOWER ${package} config)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${config}-config.cmake)
endfunction()
borrow_headers(fmt fmt::fmt-header-only fmt format.h FMT_HEADER_ONLY=1)
borrow_headers(nlohmann_json nlohmann_json::nlohmann_json nlohmann json.hpp)

set(STATWRIGHT_TOOLS ON)
set(STATWRIGHT_CLI OFF)
set(CMAKE_HAVE_LIBC_PTHREAD ON) # Spares a slow test. No thread is ever started.
add_subdirectory(../.. statwright)
set_target_properties(statwright_core_objects statwright_tools_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(statwright_tools_objects PRIVATE -fwasm-exceptions)

set(exports ${PROJECT_SOURCE_DIR}/src/generated/exports.txt)
add_executable(engine $<TARGET_OBJECTS:statwright_core_objects> $<TARGET_OBJECTS:statwright_tools_objects>)
set_target_properties(engine PROPERTIES OUTPUT_NAME statwright SUFFIX .js LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
target_link_libraries(engine PRIVATE statwright_utf8proc)
target_link_options(engine PRIVATE
  --no-entry -fwasm-exceptions
  -sEXPORTED_FUNCTIONS=@${exports} -sEXPORTED_RUNTIME_METHODS=addFunction -sALLOW_TABLE_GROWTH -sWASM_BIGINT
  -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  # src/native.ts reads the module itself, so one loader serves pages, workers and Node.
  -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm)

# The core as a game would link it. This only adds checks, so that a stack that is too small is seen.
add_executable(deep EXCLUDE_FROM_ALL tests/deep.c)
set_target_properties(deep PROPERTIES SUFFIX .cjs)
target_link_libraries(deep PRIVATE statwright::core)
target_link_options(deep PRIVATE -O0 -sSTACK_OVERFLOW_CHECK=2)
