statwright_require(GTest)
set(root ${PROJECT_SOURCE_DIR})

# One GoogleTest program from a folder's files. It runs from the repository's root.
function(statwright_gtest folder library)
  statwright_sources(sources ${folder})
  add_executable(${folder}_tests ${sources})
  statwright_target(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE ${library} GTest::gtest_main)
  add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${root})
endfunction()

statwright_gtest(unit statwright::core)
statwright_gtest(tools statwright::tools)

# Tests written in the rules language, one for each pack and each script.
file(GLOB packs CONFIGURE_DEPENDS RELATIVE ${root} ${root}/packs/*/pack.stat)
list(TRANSFORM packs REPLACE "/pack.stat$" "")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${root} acceptance/*.stat ${root}/docs/recipes/*.stat)
file(GLOB_RECURSE language CONFIGURE_DEPENDS RELATIVE ${root} language/*.stat)
list(FILTER language EXCLUDE REGEX "/parts/")
foreach(path IN LISTS packs scripts language)
  add_test(NAME ${path} COMMAND statwright_cli test ${path} WORKING_DIRECTORY ${root})
endforeach()

# Tests written as Markdown pages, the manual among them, and as scripts that hold their own diagnostics.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
function(statwright_runner_test name runner)
  add_test(NAME ${name} WORKING_DIRECTORY ${root}
    COMMAND Python3::Interpreter -B tests/runner/${runner} $<TARGET_FILE:statwright_cli> ${ARGN})
endfunction()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${root} cli/*.md)
foreach(page IN LISTS cases)
  statwright_runner_test(${page} pages.py ${page})
endforeach()
if(TARGET statwright_workbook_libraries)
  statwright_runner_test(tests/cli/workbooks pages.py tests/cli/workbooks/workbooks.md)
endif()
file(GLOB errors CONFIGURE_DEPENDS RELATIVE ${root} errors/*.stat)
statwright_runner_test(tests/errors errors.py ${errors})
file(GLOB readmes CONFIGURE_DEPENDS RELATIVE ${root} ${root}/README.md ${root}/packs/*/README.md
     ${root}/examples/*/README.md)
statwright_runner_test(readmes pages.py ${readmes})
file(GLOB_RECURSE manual CONFIGURE_DEPENDS RELATIVE ${root} ${root}/docs/*.md)
statwright_runner_test(docs pages.py ${manual})
add_test(NAME tests/runner COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/runner/test_checks.py)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
