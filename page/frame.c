/* The head, the style and the foot. A page follows the reader's choice of light or dark,
   except on paper. Its policy forbids the browser to run or to fetch anything. */

#include "config.h"

#include "page/frame.h"

#include "page/markup.h"
#include "page/values.h"

enum { LONGEST_TITLE = 300 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'/>\n"
    "<meta http-equiv='Content-Security-Policy' "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'/>\n"
    "<style>\n"
    ":root { color-scheme: light dark; --ink: #1f2328; --paper: #fff; --faint: #59636e;\n"
    "  --rule: #d1d9e0; --panel: #f3f5f8; print-color-adjust: exact;\n"
    "  -webkit-print-color-adjust: exact }\n"
    "@media screen and (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --paper: #0d1117;\n"
    "  --faint: #9ba4ae; --rule: #3d444d; --panel: #1a2029 } }\n"
    "body { max-width: 900px; margin: 2em auto; padding: 0 1em; color: var(--ink);\n"
    "  background: var(--paper); font: 15px/1.45 Helvetica, Arial, sans-serif }\n"
    "h1, h3, p, td, dd { overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.45em; margin: 0 }\n"
    "h2 { font-size: 1.2em; margin: 1.6em 0 .4em; border-bottom: 1px solid var(--rule) }\n"
    "h3 { font-size: 1em; margin: 1.4em 0 .3em }\n"
    "h2, h3 { break-after: avoid }\n"
    "svg, tr, dl { break-inside: avoid }\n"
    "svg { display: block; max-width: 100%; height: auto }\n"
    ".faint, dt, th, footer { color: var(--faint); font-weight: normal }\n"
    "p.faint, footer { font-size: .9em; margin: .4em 0 }\n"
    "footer { margin-top: 2.5em }\n"
    ".warning { border-left: 4px solid #d55e00; background: var(--panel); padding: .5em .8em }\n"
    "dl { display: flex; flex-wrap: wrap; gap: 8px }\n"
    "dl div { flex: 1 0 8em; background: var(--panel); border-radius: 6px; padding: .6em .8em }\n"
    "dt, dd { margin: 0; font-size: .85em }\n"
    "dd b { display: block; font-size: 1.6em; white-space: nowrap }\n"
    ".wide { overflow-x: auto }\n"
    "table { width: 100%; border-collapse: collapse; font-size: 13px }\n"
    "th, td { padding: 1px 8px; text-align: left; vertical-align: top }\n"
    "th { border-bottom: 1px solid var(--rule) }\n"
    ".n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    ".code td { padding: 1px 5px; font: 11.5px/1.4 ui-monospace, Menlo, monospace }\n"
    ".code .source td { background: var(--panel); white-space: pre-wrap }\n"
    ".code .pim .text { font-weight: bold }\n"
    ".code .cause { white-space: nowrap }\n"
    ".code th { padding: 1px 5px; white-space: nowrap }\n"
    ".text { width: 100% }\n"
    ".bar { display: inline-block; height: 9px; margin-right: 5px }\n"
    ".best td { font-weight: bold; background: var(--panel) }\n"
    "pre { columns: 2 22em; font-size: 12px }\n"
    "@media print { body { margin: 0 auto } .wide { overflow: visible } }\n"
    "</style>\n";

struct text frame_start(struct arena *arena, const char *tool, const char *title)
{
    struct text page = {.arena = arena};
    title = shortened(arena, title, LONGEST_TITLE);
    text_puts(&page, head);
    markup(&page, "<title>%s: %s</title>\n</head>\n<body>\n<p class='faint'>%s</p>\n<h1>%s</h1>\n",
           tool, title, tool, title);
    return page;
}

static void put_parameters(struct text *page, json_t *parameters)
{
    text_puts(page, "<details><summary>The machine's parameters</summary>\n<pre>");
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at)) {
        const json_t *value = json_object_iter_value(at);
        if (json_is_string(value))
            markup(page, "%s = %s\n", json_object_iter_key(at), json_string_value(value));
        else
            markup(page, "%s = %.15g\n", json_object_iter_key(at), json_number_value(value));
    }
    text_puts(page, "</pre></details>\n");
}

const char *frame_finish(struct text *page, const json_t *report)
{
    if (report) {
        markup(page,
               "<footer>\n<p>Times are modelled, and energy is an estimate. pimutils %s.</p>\n",
               string_at(report, "release"));
        put_parameters(page, json_object_get(report, "parameters"));
        text_puts(page, "</footer>\n");
    }
    text_puts(page, "</body>\n</html>\n");
    return text_string(page);
}

void frame_warning(struct text *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    markup(page, "<p class='warning'>%s</p>\n", arena_vprintf(page->arena, format, arguments));
    va_end(arguments);
}
