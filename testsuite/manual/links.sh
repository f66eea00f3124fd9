#!/bin/bash
# Each link in the manual leads to a heading of a file that is installed with it, each source
# file that it names exists, and the README leads to every page.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

prose() {
    awk '/^```/ { inside = !inside; next } !inside' "$1"
}

# As GitHub makes them.
anchors() {
    prose "$1" | sed -nE 's/^#+ +//p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

is_installed() {
    [[ $(realpath --relative-to=. "$1") =~ ^(README\.md|doc|examples|isa-spec)(/|$) ]]
}

cd "$top_srcdir"
# The pages name man/ only as it is installed.
folders=$(printf '%s\n' */local.mk isa-spec/ | cut -d/ -f1 | grep -vx man | paste -sd'|')
for page in README.md doc/*.md; do
    [[ $page != *-instructions.md ]] || continue # generated, by a build in the source tree
    while IFS='#' read -r file anchor; do
        target=$(dirname "$page")/${file:-$(basename "$page")}
        if [ ! -e "$target" ]; then
            echo "$page: there is no $file"
        elif ! is_installed "$target"; then
            echo "$page: $file is not installed, so name it without a link"
        elif [ -n "$anchor" ] && ! grep -qx -- "$anchor" <<<"$(anchors "$target")"; then
            echo "$page: $target has no heading #$anchor"
        fi
    done < <(prose "$page" | grep -oP ']\(\K[^):]+(?=\))' | sort -u || true)

    while read -r path; do
        [ -e "$path" ] || [ -e "${top_builddir:?}/$path" ] || echo "$page: there is no $path"
    done < <(grep -oP "\`\K($folders)/[\w./-]+(?=\`)" "$page" | sort -u || true)

    [ "$page" = README.md ] || grep -qF "]($page)" README.md || echo "README.md does not lead to $page"
done >"$scratch/faults"
[ ! -s "$scratch/faults" ] || fail "$(cat "$scratch/faults")"
