# The command line's reader of workbooks, as a WebAssembly module of its own. web/run builds it.
cmake_minimum_required(VERSION 3.25)
project(statwright_workbook LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(PUGIXML_SOURCE "" CACHE PATH "The sources of pugixml")
set(ZLIB_SOURCE "" CACHE PATH "The sources of zlib, with minizip")

# Only this folder of the host's headers may be seen.
find_path(fmt_host_headers fmt/format.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY ${fmt_host_headers}/fmt DESTINATION ${PROJECT_BINARY_DIR}/borrowed)

set(zlib adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c contrib/minizip/ioapi.c contrib/minizip/unzip.c)
list(TRANSFORM zlib PREPEND ${ZLIB_SOURCE}/)
add_library(libraries OBJECT ${zlib} ${PUGIXML_SOURCE}/src/pugixml.cpp)
target_compile_definitions(libraries PUBLIC PUGIXML_NO_XPATH FMT_HEADER_ONLY=1)
target_compile_options(libraries PUBLIC -fwasm-exceptions PRIVATE -w)
target_include_directories(libraries SYSTEM PUBLIC
  ${ZLIB_SOURCE} ${ZLIB_SOURCE}/contrib ${PUGIXML_SOURCE}/src ${PROJECT_BINARY_DIR}/borrowed)

file(GLOB sources CONFIGURE_DEPENDS ${root}/cli/workbooks/*.cpp ${root}/src/base/*.cpp)
add_executable(workbook main.cpp ${sources} ${root}/src/analysis/problems.cpp ${root}/src/analysis/command_limits.cpp)
set_target_properties(workbook PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(workbook PRIVATE STATWRIGHT_NO_CONTRACTION)
target_compile_options(workbook PRIVATE -ffp-contract=off)
target_include_directories(workbook PRIVATE ${root}/cli ${root}/src ${root}/include)
target_link_libraries(workbook PRIVATE libraries)
target_link_options(workbook PRIVATE
  -fwasm-exceptions -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=FS,callMain
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web)
