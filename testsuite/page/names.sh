#!/bin/bash
# Names, arguments and source text from the user's program stay text, whatever their bytes.
# shellcheck source=testsuite/page/lib.sh
. "$(dirname "$0")/lib.sh"

file="<i>'&lt;"$'\xff'.c
printf '%s\r\n' \
    '__attribute__((noinline)) void fill(int *a, int n)' \
    '{' \
    '    for (int i = 0; i < n; i++) /* </td><script>alert("é")</script> %s ]]> */' \
    $'        a[i] += i; /* caf\xe9 \x1b[0m */' \
    '}' \
    'int main(int argc, char **argv) { static int a[9000]; fill(a, 8000 + argc); }' >"$file"
pim-cc --pim-profile --pim-offload=always -g -O2 "$file" -o plain
function=$'<img/src=x>\' onload=\'y\xc0'
objcopy --redefine-sym "fill=$function" plain '<b>'

# The title, the headings, the charts and the tables each get some.
exits 0 pim-sim --html=page.html './<b>' '</title><script>' $'\xed\xa0\x80\n\xe2\x80\xae'
is_sound page.html
equal "$(query page.html 'count(//i | //h1/*)')" 0
equal "$(query page.html 'string(//h1)')" './<b> </title><script> \xed\xa0\x80\x0a\xe2\x80\xae'
shows page.html "A loop in <img/src=x>' onload='y\\xc0"
equal "$(query page.html 'count(//svg/text[starts-with(., "<img/src=x>")])')" 1
shows page.html "<i>'&lt;\\xff.c:3"
shows page.html '/* </td><script>alert("é")</script> %s ]]> */'
shows page.html 'a[i] += i; /* caf\xe9 \x1b[0m */'

exits 0 pim-sim --html=page.html --region="$function" './<b>'
is_sound page.html
shows page.html '1 call of <img/src=x>'

# A source that is gone costs only its text.
rm "$file"
exits 0 pim-sim --html=page.html ./plain
shows page.html '.c:3'
hides page.html alert
