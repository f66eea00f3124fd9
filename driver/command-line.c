/* Sorting a compiler's command line by which tool needs each part. */

#include "driver/cc.h"

#include "support/compiler.h"

#include <string.h>

#define OWN_PREFIX "--pim-"

enum { OPTION_OUTPUT, OPTION_LANGUAGE, OPTION_VERSION, OPTION_PROFILE };

static const struct cli_option options[] = {
    {OPTION_OUTPUT, "-o", "FILE", "write FILE"},
    {OPTION_LANGUAGE, "-x", "LANGUAGE", NULL},
    {OPTION_VERSION, "--version", NULL, NULL},
    {OPTION_PROFILE, OWN_PREFIX "profile", NULL, "add the probes that let pim-sim time the host"},
    HANDED_OPTIONS(OWN_PREFIX),
    {0}};

const struct cli_tool cc_tool = {
    .name = "pim-cc",
    .usage = "[OPTION]... FILE...",
    .purpose = "Compile and link as cc does, moving loops into memory.",
    .options = options,
    .epilogue = "Other options go to the compiler, which PIM_CC names (default cc).",
    .passes_unknown = true};

struct reader {
    struct job *job;
    struct arena *arena;
    const char *language;
    bool reorders, is_ofast; /* as the floating-point flags have it so far */
    bool says_whether_it_reorders;
    bool follows_paper, says_whether_it_places;
};

static enum input_kind kind_of(const char *path, const char *language)
{
    const char *dot = strrchr(path, '.'), *suffix = dot ? dot + 1 : "";
    if (language ? is_word_of("c c++ cpp-output c++-cpp-output", language)
                 : is_word_of("c i cc cp cpp cxx c++ C CPP ii", suffix))
        return INPUT_SOURCE;
    if (language ? has_suffix(language, "-header") : is_word_of("h hh hpp hxx H", suffix))
        return INPUT_HEADER;
    if (language ? strcmp(language, "assembler-with-cpp") == 0 : is_word_of("S sx", suffix))
        return INPUT_ASSEMBLY_WITH_CPP;
    return strcmp(language ? language : suffix, language ? "assembler" : "s") == 0 ? INPUT_ASSEMBLY
                                                                                   : INPUT_OTHER;
}

static void read_input(struct reader *reader, const char *path)
{
    struct job *job = reader->job;
    struct input input = {path, reader->language, kind_of(path, reader->language)};
    const bool states_language = input.language && input.kind == INPUT_OTHER;
    if (states_language)
        add_argument(reader->arena, &job->for_link,
                     arena_printf(reader->arena, "-x%s", input.language));
    input.link_position = job->for_link.count;
    if (input.kind != INPUT_HEADER)
        add_argument(reader->arena, &job->for_link, path);
    if (states_language)
        add_argument(reader->arena, &job->for_link, "-xnone");
    add_argument(reader->arena, &job->verbatim, path);
    VECTOR_PUSH(reader->arena, &job->inputs, input);
}

static void read_own(struct reader *reader, int id)
{
    struct job *job = reader->job;
    const char *option = respell_option(&job->cli, id, strlen(OWN_PREFIX), "--");
    answer_if_help(&job->cli, id, option);
    const bool is_report = skip_prefix(option, "--remarks") || skip_prefix(option, "--dump");
    job->strict |= strcmp(option, "--strict") == 0;
    job->reassociates |= strcmp(option, "--reassociate") == 0;
    job->remarks |= strcmp(option, "--remarks") == 0;
    if (skip_prefix(option, "--offload=")) {
        job->offloads = strcmp(option, "--offload=off") != 0;
        job->offloads_all = strcmp(option, "--offload=always") == 0;
    }
    if (skip_prefix(option, "--policy="))
        reader->follows_paper = strcmp(option, "--policy=primo") == 0;
    if (skip_prefix(option, "--placement=")) {
        job->places = cli_choice(&job->cli, OWN_PREFIX "placement", "auto|off") == 0;
        reader->says_whether_it_places = true;
    }
    job->has_assembler_options |= id == HANDED_ATOMICS;
    if (skip_prefix(option, "--tuning="))
        job->tuning = option;
    else if (id & FOR_OPT)
        add_argument(reader->arena, is_report ? &job->for_opt_reports : &job->for_opt, option);
    if (id & FOR_AS)
        add_argument(reader->arena, &job->for_as, option);
    if (id & FOR_LD)
        add_argument(reader->arena, &job->for_link, option);
}

/* pim-opt assembles too, so it needs the options that change what the text means. */
static void add_for_assembler(struct reader *reader, const char *word)
{
    struct job *job = reader->job;
    const char *previous = job->for_as.count ? job->for_as.items[job->for_as.count - 1] : "";
    if (skip_prefix(word, "-I") || skip_prefix(word, "--defsym") ||
        is_word_of("-I --defsym", previous))
        add_argument(reader->arena, &job->for_opt, word);
    add_argument(reader->arena, &job->for_as, word);
}

static void note_for_assembler(struct reader *reader, const char *option, const char *value)
{
    const char *words = skip_prefix(option, "-Wa,");
    for (; words; words = strchr(words, ',') ? strchr(words, ',') + 1 : NULL)
        add_for_assembler(reader, arena_strndup(reader->arena, words, strcspn(words, ",")));
    if (value && strcmp(option, "-Xassembler") == 0)
        add_for_assembler(reader, value);
    if (skip_prefix(option, "-fdebug-prefix-map=") || skip_prefix(option, "-ffile-prefix-map="))
        add_for_assembler(reader,
                          arena_printf(reader->arena, "--debug-prefix-map%s", strchr(option, '=')));
    if (is_word_of("-gz -gz=zlib", option))
        add_for_assembler(reader, "--compress-debug-sections");
    if (skip_prefix(option, "-I") && strcmp(option, "-I-") != 0)
        add_for_assembler(reader, arena_printf(reader->arena, "%s%s", option, value ? value : ""));
}

static void note_floating_point(struct reader *reader, const char *option)
{
    if (skip_prefix(option, "-O")) {
        reader->is_ofast = strcmp(option, "-Ofast") == 0;
        reader->job->optimizes = !is_word_of("-O0 -Og", option);
    }
    if (skip_prefix(option, "-ffp-contract="))
        reader->job->never_fuses = has_suffix(option, "=off");
    const bool allows = is_word_of(
        "-ffast-math -funsafe-math-optimizations -fassociative-math -ffp-model=fast", option);
    if (allows || is_word_of("-fno-fast-math -fno-unsafe-math-optimizations -fno-associative-math "
                             "-ffp-model=precise -ffp-model=strict",
                             option)) {
        reader->reorders = allows;
        reader->says_whether_it_reorders = true;
    }
}

static void note_files(struct job *job, const char *option)
{
    if (is_word_of("-g -g0 -g1 -g2 -g3 -gline-tables-only -gmlt", option) ||
        skip_prefix(option, "-ggdb") || skip_prefix(option, "-gdwarf"))
        job->has_debug_info = !has_suffix(option, "0");
    job->writes_side_files |=
        is_word_of("--coverage -coverage -ftest-coverage -fbranch-probabilities -fstack-usage "
                   "-ftime-trace",
                   option) ||
        skip_prefix(option, "-fprofile-") || skip_prefix(option, "-fdump-") ||
        skip_prefix(option, "-fcallgraph-info") ||
        skip_prefix(option, "-fsave-optimization-record");
    job->makes_dependencies |= is_word_of("-MD -MMD", option);
    job->names_dependency_file |= skip_prefix(option, "-MF") != NULL;
    job->names_dependency_target |= skip_prefix(option, "-MT") || skip_prefix(option, "-MQ");
}

static bool only_links(const char *option)
{
    return skip_prefix(option, "-l") || skip_prefix(option, "-L") || skip_prefix(option, "-Wl,") ||
           skip_prefix(option, "-fuse-ld=") || skip_prefix(option, "-static") ||
           skip_prefix(option, "-shared") ||
           is_word_of("-Xlinker -T -u -z -e -r -s -pie -no-pie -rdynamic -nostdlib -nostartfiles "
                      "-nodefaultlibs",
                      option);
}

static enum goal goal_of(const char *option)
{
    if (is_word_of("-E -M -MM -fsyntax-only -### -emit-llvm --analyze -dumpversion "
                   "-dumpfullversion -dumpmachine -dumpspecs",
                   option) ||
        skip_prefix(option, "-print-") || skip_prefix(option, "--print-") ||
        skip_prefix(option, "--help="))
        return GOAL_NO_CODE;
    return strcmp(option, "-S") == 0   ? GOAL_ASSEMBLY
           : strcmp(option, "-c") == 0 ? GOAL_OBJECT
                                       : GOAL_LINK;
}

static void read_foreign(struct reader *reader, const char *option)
{
    struct job *job = reader->job;
    const char *value = NULL;
    if (skip_prefix(option, OWN_PREFIX))
        cli_report_unknown(&job->cli, option);
    /* Remarks and the other tools' pages spell these so, and no compiler takes them. */
    if (is_word_of("--reassociate --remarks --offload-atomics", option))
        diag_error(&job->cli.diag, "pim-cc spells '%s' as '" OWN_PREFIX "%s'", option, option + 2);
    if (is_word_of("-m32 -mx32 -m16", option))
        diag_error(&job->cli.diag, "'%s': the host must be x86-64", option);
    if ((compiler_option_takes_value(option) || is_word_of("-l -L -Xlinker -T -u -z -e", option)) &&
        !(value = cli_take(&job->cli)))
        diag_error(&job->cli.diag, "option '%s' needs a value", option);
    add_option(reader->arena, &job->verbatim, option, value);

    job->goal = goal_of(option) > job->goal ? goal_of(option) : job->goal;
    job->hides_warnings |= strcmp(option, "-w") == 0;
    job->verbose |= strcmp(option, "-v") == 0;
    note_for_assembler(reader, option, value);
    note_floating_point(reader, option);
    note_files(job, option);
    if (skip_prefix(option, "-save-temps") || skip_prefix(option, "--save-temps")) {
        job->saves_temps = option;
        job->saves_temps_here = has_suffix(option, "=cwd");
        return;
    }
    if (goal_of(option) != GOAL_LINK || skip_prefix(option, "-gsplit-dwarf"))
        return;
    const bool for_assembler = skip_prefix(option, "-Wa,") || strcmp(option, "-Xassembler") == 0;
    job->has_assembler_options |= for_assembler;
    if (!only_links(option) && !for_assembler)
        add_option(reader->arena, &job->for_compiler, option, value);
    if (!skip_prefix(option, "-M") && !for_assembler && strcmp(option, "-mllvm") != 0)
        add_option(reader->arena, &job->for_link, option, value);
}

static bool has_only_headers(const struct job *job)
{
    VECTOR_EACH(input, &job->inputs)
        if (input->kind != INPUT_HEADER)
            return false;
    return job->inputs.count > 0;
}

bool read_command_line(struct job *job)
{
    struct cli *cli = &job->cli;
    struct reader reader = {job, &cli->arena};
    job->offloads = true;
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == CLI_OPERAND) {
            read_input(&reader, cli->value);
        } else if (id == CLI_UNKNOWN) {
            read_foreign(&reader, cli->value);
        } else if (id == OPTION_OUTPUT) {
            job->output = cli->value;
            add_option(reader.arena, &job->verbatim, "-o", cli->value);
        } else if (id == OPTION_LANGUAGE) {
            reader.language = strcmp(cli->value, "none") ? cli->value : NULL;
            add_option(reader.arena, &job->verbatim, "-x", cli->value);
        } else if (id == OPTION_VERSION) {
            job->tells_version = true;
        } else if (id == OPTION_PROFILE) {
            job->profiles = true;
            add_argument(reader.arena, &job->for_as, "--profile");
        } else {
            read_own(&reader, id);
        }
    }
    if (has_only_headers(job))
        job->goal = GOAL_NO_CODE;
    if (reader.says_whether_it_reorders ? reader.reorders : reader.is_ofast) {
        job->reassociates = true;
        add_argument(reader.arena, &job->for_opt, "--reassociate");
    }
    job->weighs = job->offloads && !job->offloads_all && !reader.follows_paper;
    if (!reader.says_whether_it_places && job->offloads && !reader.follows_paper) {
        job->places = true;
        add_argument(reader.arena, &job->for_link, "--placement=auto");
    }
    return !cli->diag.errors;
}
