#!/bin/bash
# CMake knows the compiler behind pim-cc, and builds a shared library with it.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program cmake

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(sum C)
add_library(add SHARED add.c)
add_executable(program main.c)
target_link_libraries(program add)
END
check() {
    CC=pim-cc CFLAGS=--pim-offload=always cmake -B build -DCMAKE_BUILD_TYPE=Release >log
    contains log "identification is $([ "$PIM_CC" = gcc ] && echo GNU || echo Clang)"
    contains log "ABI info - done"
    cmake --build build
    adds_on_pim build/program
}
under_each_compiler check
