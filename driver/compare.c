/* pim-compare: builds a program for the host alone and for PIM, and runs both in
   the same model. The two take turns under one path, so that nothing but their
   code differs, not even argv[0]. Sweeps and tuning, in sweep/, make many such runs. */

#include "config.h"

#include "driver/output.h"
#include "driver/sweep/sweep.h"
#include "driver/sweep/tune.h"

#include <stdio.h>
#include <string.h>

/* What pim-sim says is passed on, unless it said the same LAST time. */
static bool run_trial(struct request *request, bool offloads, const char *program, struct run *run,
                      const char **last)
{
    const struct trial trial = {request->setup, offloads};
    struct text said = {.arena = &request->cli.arena};
    const bool has_run = trial_build(request, &trial, program, NULL) &&
                         trial_simulate(request, &trial, program, run, &said);
    if (strcmp(*last, text_string(&said)) != 0)
        fputs(text_string(&said), stderr);
    *last = text_string(&said);
    return has_run && trial_check_region(request, run);
}

/* The PIM version goes first, since it is the one that an option can make fail. */
static int compare(struct request *request)
{
    struct cli *cli = &request->cli;
    struct comparison comparison = {.region = request->region};
    const char *program = temporary_path(&cli->arena, "program", &cli->diag), *said = "";
    const bool have_run = program &&
                          run_trial(request, true, program, &comparison.offloaded, &said) &&
                          run_trial(request, false, program, &comparison.baseline, &said);
    const int status = have_run ? output_comparison(request, &comparison, NULL) : STATUS_TROUBLE;
    json_decref(comparison.baseline.report);
    json_decref(comparison.offloaded.report);
    return status;
}

int main(int argc, char **argv)
{
    struct request request = {0};
    cli_start(&request.cli, &compare_tool, argc, argv);
    int status = STATUS_TROUBLE;
    if (read_request(&request))
        status = request.varied.count ? sweep(&request)
                 : request.tuned      ? tune(&request)
                                      : compare(&request);
    const char *const outputs[] = {request.json, request.csv, request.html};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] && status == STATUS_TROUBLE && !request.has_results)
            file_discard(outputs[i]);
    const int finished = cli_finish(&request.cli);
    return finished ? finished : status;
}
