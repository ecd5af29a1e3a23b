statwright_require(GTest)

# One GoogleTest program from a folder's files. It runs from the repository's root.
function(statwright_gtest folder library)
  statwright_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  statwright_target(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE ${library} GTest::gtest_main)
  add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

statwright_gtest(unit statwright::core)
statwright_gtest(tools statwright::tools)

if(TARGET statwright_cli)
  # Tests written in the rules language, one for each pack and each script.
  file(GLOB packs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../packs/*/pack.stat)
  list(TRANSFORM packs REPLACE "/pack.stat$" "")
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} acceptance/*.stat ../docs/recipes/*.stat)
  file(GLOB_RECURSE language CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} language/*.stat)
  list(FILTER language EXCLUDE REGEX "/parts/")
  foreach(path IN LISTS packs scripts language)
    add_test(NAME ${path} COMMAND statwright_cli test ${path} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
