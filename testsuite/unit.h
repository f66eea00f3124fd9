/* A unit test program defines unit_suite; unit.c runs it. */

#ifndef TESTSUITE_UNIT_H
#define TESTSUITE_UNIT_H

#include <check.h>

Suite *unit_suite(void);

#endif
