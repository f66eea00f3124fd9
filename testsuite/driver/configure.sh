#!/bin/bash
# A configure script finds through pim-cc what it finds through the compiler.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program autoconf

cat >configure.ac <<'END'
AC_INIT([sum], [1])
AC_PROG_CC
AC_CHECK_FUNCS([no_such_function])
AC_CHECK_LIB([m], [cos])
AC_CONFIG_FILES([found])
AC_OUTPUT
END
echo '@CFLAGS@ @DEFS@ @LIBS@ @OBJEXT@' >found.in
autoconf
./configure -q CC=cc
mv found want
./configure -q CC=pim-cc
contains found HAVE_LIBM
cmp want found
