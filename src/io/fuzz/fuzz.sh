#!/bin/sh
# Runs libFuzzer on one target: fuzz.sh TARGET [SECONDS]. Needs clang and libclang-rt-dev.
# What it finds stays in build/fuzz; add a fixed fault's input to the target's corpus.
set -eu
cd "$(dirname "$0")/../../.."
target=${1:?name a folder of src/io/fuzz/corpus}
seeds=$(realpath -e "src/io/fuzz/corpus/$target")
[ -f build/fuzz/build.ninja ] || CC=clang meson setup build/fuzz -Doptimization=1 -Ddebug=true
ninja -C build/fuzz fuzzer
cd build/fuzz
mkdir -p "found/$target"
FUZZ_TARGET=$target exec ./fuzzer "found/$target" "$seeds" -max_total_time="${2:-600}" -max_len=4096
