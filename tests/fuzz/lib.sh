# shellcheck shell=bash
# Shared by tests/fuzz/run and tests/fuzz/check.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

# shellcheck disable=SC2034
fuzzers=(rules grammar sheet save calls packet json)

# build_fuzzers FOLDER OPTIMISATION TARGET... builds in build/FOLDER.
build_fuzzers() {
  local folder=$root/build/$1 targets=("${@:3}")
  local flags="$2 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow"
  # Tracing comparisons would halve the speed, and the dictionary does its job.
  flags+=" -fno-sanitize=vptr,function -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp"
  need_apt clang-19 libclang-rt-19-dev llvm-19
  CI='' configure sanitize -B "$folder" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_C_FLAGS_DEV="$flags" -DCMAKE_CXX_FLAGS_DEV="$flags -D_GLIBCXX_ASSERTIONS" -DSTATWRIGHT_LIBFUZZER=ON
  quietly cmake --build "$folder" --parallel "$jobs" --target "${targets[@]/#/fuzz_}"
}

# fuzz FOLDER TARGET [LIBFUZZER_OPTION...]
fuzz() {
  local folder=$root/build/$1 name=$2 options=(-max_len=600 -len_control=0)
  mkdir -p "$folder/corpus/$name" "$folder/findings"
  case $name in
    rules) cp "$root"/tests/{language,errors}/*.stat "$root"/{docs/recipes,tests/fuzz/seeds/rules}/*.stat "$folder/corpus/$name" ;;
    sheet | json) cp "$root/tests/fuzz/seeds/$name"/* "$folder/corpus/$name" ;;
  esac
  case $name in
    rules | sheet | json) options=(-max_len=7000 -dict="$root/tests/fuzz/words.dict") ;;
  esac
  "$folder/bin/fuzz_$name" "${options[@]}" -timeout=60 -rss_limit_mb=2048 -malloc_limit_mb=1024 \
    -artifact_prefix="$folder/findings/$name-" -print_final_stats=1 "${@:3}" "$folder/corpus/$name"
}
