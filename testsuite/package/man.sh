#!/bin/bash
# Each tool has a man page that groff finds no fault in, with every option of --help.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program groff

render() {
    exits 0 groff -k -man -ww -Tascii -P-cbou "$@"
    equal "$(cat err)" ""
}

for program in "${top_builddir:?}"/bin/pim-*; do
    tool=${program##*/}
    render "$top_builddir/man/$tool.1"
    contains out "$tool - "
    "$tool" --help | grep -oE '^  -[^ ]+' >options
    while read -r option; do
        contains out "$option"
    done <options
done

cat >help <<'END'
Usage: one [OPTION]... FILE
Do a thing.

  -j N                      in N ways
  --a-very-long-option=on|off
                            'on' is on

An epilogue.
END
cat >page.md <<'END'
# one

See [two](two.md), [that](other.md#part) and `a
b`, *not* `\n`.
.dot

    .globl f

    'quoted'

## More

| key | value | why |
| --- | --- | --- |
| `a\|b` | 1 | because |

- first
  item
END
awk -f "$top_srcdir/man/page.awk" -v docdir=/doc -v pages='man/one.1 man/two.1' - page.md <help >one.1
render one.1
equal "$(sed '1d;$d' out | tr -s ' \n' ' ')" " NAME one - do a thing SYNOPSIS one [OPTION]... FILE \
OPTION SUMMARY -j N in N ways --a-very-long-option=on|off 'on' is on An epilogue. \
DESCRIPTION See two(1), that (other.md) and a b, not \\n. .dot .globl f 'quoted' \
MORE a|b value: 1 why: because o first item SEE ALSO two(1), and the rest of the manual in /doc. "
