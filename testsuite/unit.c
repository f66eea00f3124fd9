/* The main function of every unit test program. */

#include "config.h"

#include "testsuite/unit.h"

#include <stdlib.h>

int main(void)
{
    /* Check's limit of four seconds would make a slow machine a failure. */
    setenv("CK_DEFAULT_TIMEOUT", "0", 0);
    SRunner *runner = srunner_create(unit_suite());
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed == 0 && run > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
