# Defines statwright_boost_math, for the root finder and the minimiser of `solve`. Only headers are used, so the host's
# will do for any target; without them, a pinned release is downloaded.

add_library(statwright_boost_math INTERFACE)
find_path(STATWRIGHT_BOOST_HEADERS boost/math/tools/toms748_solve.hpp
  PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
if(STATWRIGHT_BOOST_HEADERS AND CMAKE_CROSSCOMPILING)
  # Their folder also holds the host's C library, which must stay out of sight.
  set(boost_headers ${PROJECT_BINARY_DIR}/boost-headers)
  file(MAKE_DIRECTORY ${boost_headers})
  file(CREATE_LINK ${STATWRIGHT_BOOST_HEADERS}/boost ${boost_headers}/boost SYMBOLIC)
elseif(STATWRIGHT_BOOST_HEADERS)
  set(boost_headers ${STATWRIGHT_BOOST_HEADERS})
else()
  include(FetchContent)
  # Naming a folder that has no CMakeLists.txt leaves its own build and install rules out.
  FetchContent_Declare(boost_math
    GIT_REPOSITORY https://github.com/boostorg/math.git GIT_TAG boost-1.88.0 GIT_SHALLOW ON SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(boost_math)
  set(boost_headers ${boost_math_SOURCE_DIR}/include)
  target_compile_definitions(statwright_boost_math INTERFACE BOOST_MATH_STANDALONE)
endif()
target_include_directories(statwright_boost_math SYSTEM INTERFACE ${boost_headers})
