# Copies the examples that files quote, each to a file of its own in the directory
# `to`: the here-documents of scripts and the fenced blocks of Markdown.

function begin(terminator) {
    ending = terminator
    path = sprintf("%s/%04d", to, ++count)
}

FNR == 1 { ending = "" }
ending != "" && $0 == ending { ending = ""; close(path); next }
ending != "" { print >path; next }
FILENAME ~ /\.md$/ && /^```/ { begin("```") }
FILENAME ~ /\.sh$/ && match($0, /<<'?(END|EOF)/) { begin(substr($0, RSTART + RLENGTH - 3, 3)) }
