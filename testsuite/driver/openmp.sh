#!/bin/bash
# Each thread of an OpenMP loop offloads its share.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

export PIM_CC=gcc OMP_NUM_THREADS=3
sed -i '/for (/i#pragma omp parallel for' add.c
pim-cc "${lifting[@]}" -fopenmp main.c add.c -o program
adds_on_pim ./program
json run.json '.functions[] | select(.pim_instructions > 0) | .name' >names
contains names _omp_fn
