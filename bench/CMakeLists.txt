statwright_require(benchmark)

statwright_sources(sources .)
add_executable(statwright_bench ${sources})
statwright_target(statwright_bench)
# Each file is a world of its own, and names such as `declare` recur in them.
set_target_properties(statwright_bench PROPERTIES UNITY_BUILD OFF)
target_link_libraries(statwright_bench PRIVATE statwright::tools benchmark::benchmark)
