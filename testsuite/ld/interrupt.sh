#!/bin/bash
# An interrupted link leaves no output and no temporary file.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

cat >slow-cc <<'END'
#!/bin/sh
echo half >program
kill -TERM $PPID
exec sleep 60
END
chmod +x slow-cc
mkdir tmp
TMPDIR=$PWD/tmp PIM_CC=./slow-cc exits 143 pim-ld main.o -o program
absent program
equal "$(ls tmp)" ""
