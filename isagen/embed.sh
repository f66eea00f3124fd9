#!/bin/sh
# embed.sh ARRAY FILE...: prints C that holds the files' text (isagen/embedded.h).
set -e
printf '#include "isagen/embedded.h"\n\nconst struct embedded_file %s[] = {\n' "$1"
shift
for file; do
    printf '{"%s",\n' "${file##*/}"
    sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$file"
    echo '},'
done
echo '{0}};'
