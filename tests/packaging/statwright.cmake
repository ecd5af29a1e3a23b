# Takes Statwright as a game would: from a git URL if one is given, or else from an installed package.

if(STATWRIGHT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(statwright GIT_REPOSITORY ${STATWRIGHT_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(statwright)
else()
  find_package(statwright 1.0 REQUIRED)
endif()

# One program on the static library, and one on the shared library of a package, each named after its library.
function(add_programs library source)
  add_executable(${library} ${source})
  target_link_libraries(${library} PRIVATE statwright::${library})
  if(NOT STATWRIGHT_GIT_URL)
    add_executable(${library}_shared ${source})
    target_link_libraries(${library}_shared PRIVATE statwright::${library}_shared)
  endif()
endfunction()
