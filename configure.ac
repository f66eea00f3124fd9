AC_INIT([pimutils], [0.2.0])
AC_CONFIG_SRCDIR([isa-spec/rvu.isa])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AS_CASE(["$prefix$exec_prefix$bindir$libdir"], [*[[\ \'\"]]*],
  [AC_MSG_ERROR([libtool cannot install into a directory with a blank or a quote in its name; \
install under a plain prefix, and move the tree])])

AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
WARNING_CFLAGS="$WARNING_CFLAGS -Wconversion -Wvla -Wundef -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

# The simulator lives in users' programs, which have no sanitizer run-time.
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [
  AC_DEFINE([ENABLE_SANITIZERS], [1], [Define when building with sanitizers.])
  SANITIZE_TOOLS="-fsanitize=address,undefined -fno-sanitize-recover=all"
  SANITIZE_RUNTIME="-fsanitize=undefined -fsanitize-undefined-trap-on-error"])
AC_SUBST([SANITIZE_TOOLS])
AC_SUBST([SANITIZE_RUNTIME])

PIM_BINUTILS
PKG_CHECK_MODULES([LIBELF], [libelf])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes],
  [AC_MSG_WARN([Check is missing, so 'make check' will leave out the unit tests])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CHECK_HEADER([Zydis/Zydis.h], [], [AC_MSG_ERROR([Zydis 4 is missing (libzydis-dev)])])
AC_CHECK_LIB([Zydis], [ZydisDecoderDecodeFull], [AC_SUBST([ZYDIS_LIBS], [-lZydis])],
  [AC_MSG_ERROR([Zydis 4 is missing (libzydis-dev)])])

AC_CONFIG_FILES([Makefile lib/libisa.pc lib/libpimsim.pc])
AC_OUTPUT
