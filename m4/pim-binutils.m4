# PIM_BINUTILS: finds libbfd and libopcodes, and sets BFD_LIBS and OPCODES_LIBS.
#
# Neither has a pkg-config file, and what their static builds depend on varies
# with the release, so the first list of libraries that links is kept.

AC_DEFUN([PIM_BINUTILS], [
AC_ARG_ENABLE([static-binutils],
  [AS_HELP_STRING([--enable-static-binutils],
    [link libbfd and libopcodes statically, so that the tools outlive an upgrade of binutils])])
AS_IF([test "$enable_static_binutils" = yes],
  [pim_bfd=-l:libbfd.a pim_sframe=-l:libsframe.a OPCODES_LIBS=-l:libopcodes.a],
  [pim_bfd=-lbfd pim_sframe=-lsframe OPCODES_LIBS=-lopcodes])

AC_MSG_CHECKING([for libbfd and libopcodes])
pim_saved_LIBS=$LIBS
BFD_LIBS=
for pim_more in "" "-liberty -lz" "$pim_sframe -liberty -lz" "$pim_sframe -liberty -lz -lzstd" \
    "$pim_sframe -liberty -lz -lzstd -ldl"; do
  LIBS="$OPCODES_LIBS $pim_bfd $pim_more $pim_saved_LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <dis-asm.h>]], [[
      disassemble_info info;
      bfd_init();
      init_disassemble_info(&info, 0, 0, 0);
      return !disassembler(bfd_arch_i386, 0, 0, bfd_openr("", 0));]])],
    [BFD_LIBS="$pim_bfd $pim_more"; break])
done
LIBS=$pim_saved_LIBS
AC_MSG_RESULT([${BFD_LIBS:-no}])
AS_IF([test -z "$BFD_LIBS"], [AC_MSG_ERROR([libbfd and libopcodes 2.39 or later are missing \
(binutils-dev; static ones also need libiberty-dev, zlib1g-dev and libzstd-dev)])])
AC_SUBST([BFD_LIBS])
AC_SUBST([OPCODES_LIBS])
])
