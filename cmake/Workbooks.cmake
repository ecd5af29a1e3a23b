# The command line reads .xlsx and .ods files with minizip and pugixml, linked statically so that it needs nothing
# beside it. A build for another system leaves them out, and `import` then asks for CSV.

find_library(STATWRIGHT_MINIZIP_LIBRARY libminizip.a)
find_library(STATWRIGHT_ZLIB_LIBRARY libz.a)
find_library(STATWRIGHT_PUGIXML_LIBRARY libpugixml.a)
if(CMAKE_CROSSCOMPILING OR NOT (STATWRIGHT_MINIZIP_LIBRARY AND STATWRIGHT_ZLIB_LIBRARY AND STATWRIGHT_PUGIXML_LIBRARY))
  message(STATUS "Without minizip, zlib and pugixml, `statwright import` will not read .xlsx or .ods files")
  set(STATWRIGHT_WORKBOOKS OFF)
  return()
endif()

set(STATWRIGHT_WORKBOOKS ON)
find_path(STATWRIGHT_MINIZIP_HEADERS minizip/unzip.h REQUIRED)
find_path(STATWRIGHT_PUGIXML_HEADERS pugixml.hpp REQUIRED)
add_library(statwright_workbook_libraries INTERFACE)
target_include_directories(statwright_workbook_libraries SYSTEM INTERFACE
  ${STATWRIGHT_MINIZIP_HEADERS} ${STATWRIGHT_PUGIXML_HEADERS})
target_link_libraries(statwright_workbook_libraries INTERFACE
  ${STATWRIGHT_MINIZIP_LIBRARY} ${STATWRIGHT_ZLIB_LIBRARY} ${STATWRIGHT_PUGIXML_LIBRARY})
