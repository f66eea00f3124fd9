# Writes a tool's man page. The first input, its --help, gives the name, the synopsis and a
# summary of the options. The second, its page of the manual in Markdown, gives the rest.
#
# Set with -v: package (name and version), docdir, and pages (the files of all man pages).

# Some awks disagree about backslashes in gsub, so this goes by characters.
function escape(text, is_code,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out (c == "\\" ? "\\e" : c == "\"" ? "\\(dq" : is_code && c in code ? code[c] : c)
    }
    return out
}

# Prints a line that troff will not take for a request.
function put(line) {
    print (line ~ /^[.']/ ? "\\&" : "") line
}

function bold(text) {
    return "\\fB" escape(text, 1) "\\fP"
}

# An option or a usage: words in capitals are placeholders.
function syntax(text,    out) {
    while (match(text, /[A-Z][A-Z-]*[A-Z]|[=| ]N$/)) {
        if (substr(text, RSTART, 1) !~ /[A-Z]/) {
            RSTART++
            RLENGTH--
        }
        out = out bold(substr(text, 1, RSTART - 1)) "\\fI" substr(text, RSTART, RLENGTH) "\\fP"
        text = substr(text, RSTART + RLENGTH)
    }
    return out (text == "" ? "" : bold(text))
}

# A link to another page names it, for there is nothing to click.
function link(label, target,    page) {
    page = target
    sub(/#.*/, "", page)
    if (target ~ /^https?:/)
        return inline(label) " <" escape(target, 1) ">"
    if (page == "")
        return inline(label)
    target = page
    sub(/\.md$/, "", target)
    if (!(target in is_tool))
        return inline(label) " (\\fI" escape(page, 1) "\\fP)"
    page = bold(target) "(1)"
    return label == target || label == "`" target "`" ? page : inline(label) " (see " page ")"
}

function inline(text,    out, span, middle) {
    while (match(text, /`[^`]+`|\*\*[^*]+\*\*|\*[^* ][^*`]*\*|\[[^][]+\]\([^)]+\)/)) {
        out = out escape(substr(text, 1, RSTART - 1))
        span = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        middle = index(span, "](")
        if (span ~ /^`/)
            out = out bold(substr(span, 2, length(span) - 2))
        else if (span ~ /^\*\*/)
            out = out "\\fB" inline(substr(span, 3, length(span) - 4)) "\\fR"
        else if (span ~ /^\*/)
            out = out "\\fI" escape(substr(span, 2, length(span) - 2)) "\\fP"
        else
            out = out link(substr(span, 2, middle - 2),
                           substr(span, middle + 2, length(span) - middle - 2))
    }
    return out escape(text)
}

# Prose waits for the end of its paragraph, since a span may cross lines.
function flush() {
    if (prose != "")
        put(inline(prose))
    prose = ""
}

# Ends the current block, and starts one of this kind with REQUEST.
function start(kind, request) {
    flush()
    if (block == "code")
        print ".EE\n.RE"
    if (request != "")
        print request
    block = kind
}

# A row becomes a tagged paragraph, which unlike a table fits any terminal.
function table_row(line,    cells, count, i) {
    gsub(/\\\|/, "\001", line)
    count = split(line, cells, / *\| */)
    for (i = 2; i < count; i++)
        gsub(/\001/, "|", cells[i])
    if (block != "table") {
        start("table")
        for (i = 2; i < count; i++)
            heading[i] = cells[i]
    } else if (cells[2] !~ /^:?---/) {
        print ".TP"
        put(cells[2] == "" ? "\\&" : inline(cells[2]))
        for (i = 3; i < count; i++)
            if (cells[i] != "")
                put((heading[i] == "" || (count == 4 && heading[i] ~ plain_headings) ? "" : \
                    "\\fI" inline(heading[i]) ":\\fP ") inline(cells[i]) "\n.br")
    }
}

BEGIN {
    code["-"] = "\\-"; code["'"] = "\\(aq"; code["`"] = "\\(ga"
    code["^"] = "\\(ha"; code["~"] = "\\(ti"; code["|"] = "|\\:"; code["/"] = "/\\:"
    plain_headings = "^(meaning|effect|shows|rule|result|difference|holds)$"
    tool_count = split(pages, tools, " ")
    for (i = 1; i <= tool_count; i++) {
        gsub(/^.*\/|\.1$/, "", tools[i])
        is_tool[tools[i]]
    }
}

# --help: usages, a purpose, options, and perhaps an epilogue.

NR == FNR && /^(Usage|  or):/ {
    tool = $2
    sub(/^[^:]*: */, "")
    usages = usages (usages == "" ? "" : "\n.br\n") syntax($0)
    next
}

NR == FNR && block == "" {
    sub(/\.$/, "")
    print ".nr HY 0\n.TH " toupper(tool) " 1 \"\" \"" package "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\n" escape(tool, 1) " \\- " tolower(substr($0, 1, 1)) escape(substr($0, 2))
    print ".SH SYNOPSIS\n" usages
    start("options", ".SH OPTION SUMMARY")
    next
}

NR == FNR && /^  [-@]/ {
    sub(/^  /, "")
    gap = index($0 "  ", "  ")
    start("options", ".TP\n" syntax(substr($0, 1, gap - 1)))
    $0 = "  " substr($0, gap)
}

NR == FNR {
    if (block == "options" && /^[^ ]/)
        start("epilogue", ".PP")
    sub(/^ +/, "")
    if ($0 != "")
        put(escape($0, 1))
    next
}

# Markdown.

/^```/ {
    is_fenced = !is_fenced
    start("none")
    next
}

is_fenced || (/^    / && prose == "") {
    if (block != "code")
        start("code", ".PP\n.RS 4\n.EX")
    else if (follows_blank)
        print ""
    follows_blank = 0
    put(escape(is_fenced ? $0 : substr($0, 5), 1))
    next
}

{ follows_blank = $0 == "" }

/^# / { start("none", ".SH DESCRIPTION"); next }
/^## / { start("none", ".SH " inline(toupper(substr($0, 4)))); next }
/^###+ / { sub(/^#+ /, ""); start("none", ".SS " inline($0)); next }
/^\|/ { table_row($0); next }
/^(!\[|<!--)/ { next }

/^$/ {
    if (block != "code")
        start("none")
    next
}

/^(-|[0-9]+\.) / {
    start("prose", $1 == "-" ? ".IP \\(bu 2" : ".IP " $1 " 4")
    sub(/^[^ ]+ /, "")
}

{
    if (block != "prose")
        start("prose", /^ / ? ".IP" : ".PP")
    sub(/^ +/, "")
    prose = prose (prose == "" ? "" : " ") $0
}

END {
    start("none", ".SH SEE ALSO")
    for (i = 1; i <= tool_count; i++)
        if (tools[i] != tool)
            print bold(tools[i]) "(1),"
    print "and the rest of the manual in \\fI" escape(docdir, 1) "\\fP."
}
