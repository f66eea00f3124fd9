# shellcheck shell=bash
# Completion for the tools of pimutils, on top of bash-completion. It knows no option: it
# reads the tool's --help, where the name of a value says what may stand there.

# The caller's variables: _init_completion sets these, and bash-completion's functions read them.
# shellcheck disable=SC2154

# Prints "NAME<tab>VALUE<tab>HELP" for each spelling of each option. VALUE is - if there is none,
# and keeps the = or the [= that joins it to a long name.
_pimutils_options() {
    "$tool" --help 2>/dev/null | awk '
        /^  -/ {
            if (split(substr($0, 3), columns, /  +/) < 2)
                getline columns[2]
            value = "-"
            if (match(columns[1], /\[?=.*| [^-].*/)) {
                value = substr(columns[1], RSTART)
                columns[1] = substr(columns[1], 1, RSTART - 1)
            }
            for (i = split(columns[1], names, /, /); i > 0; i--)
                print names[i] "\t" value "\t" columns[2]
        }'
}

# _pimutils_find NAME: sets value and help. It fails unless NAME takes a value.
_pimutils_find() {
    local name
    while IFS=$'\t' read -r name value help; do
        [[ $name == "$1" && $value != - ]] && return
    done <<<"$options"
    return 1
}

# _pimutils_offer WORDS: after a comma, only the last item is completed.
_pimutils_offer() {
    local last=${cur##*,}
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${cur%"$last"}" -W "$1" -- "$last")
}

# The machine's parameters, and for a sweep the options that it can vary too.
_pimutils_keys() {
    local setter=--set
    _pimutils_find --pim-set && setter=--pim-set
    "$tool" "$setter=help" 2>/dev/null | sed -n 's/^\([a-z][^ =]*\) *=.*/\1=/p'
    [[ $1 != --vary ]] || sed -n '/^--offload\t/,/^--machine\t/s/^--\([^\t]*\)\t=.*/\1=/p' <<<"$options"
}

# _pimutils_value OPTION: completes its value, which is in cur.
_pimutils_value() {
    local value help choice choices=() list='[a-z0-9-]+(\|[a-z0-9-]+)+'
    _pimutils_find "$1" || return
    value=${value//[][ ]/}
    value=${value#=}
    if [[ $value == KEY=* ]]; then
        local key=${cur%%=*}
        if [[ $cur != *=* ]]; then
            _pimutils_offer "$(_pimutils_keys "$1")"
        elif [[ $1 == --vary ]]; then
            cur=${cur#*=}
            _pimutils_value "--$key"
        fi
        return
    fi
    [[ $help =~ $list ]] && value+="|${BASH_REMATCH[0]}"
    [[ $help == *"'help' lists"* ]] &&
        value+="|$("$tool" "$1=help" 2>/dev/null | awk '{ printf "%s|", $1 }')"
    IFS='|' read -ra choices <<<"$value"
    for choice in "${choices[@]}"; do
        case $choice in
        # Built-in names are not buried among files until a word is begun.
        FILE) [[ $value == NAME\|* && ! $cur ]] || _filedir ;;
        TRACE | REPORT | ARG) _filedir ;;
        DIR | DIRECTORY) _filedir -d ;;
        [a-z0-9]*) _pimutils_offer "$choice" ;;
        esac
    done
}

# The place of the first word before the cursor that is neither an option nor its value.
_pimutils_first_operand() {
    local i value help
    for ((i = 1; i <= COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == = ]]; then
            ((i++))
        elif [[ ${COMP_WORDS[i]} != [-@]* && ${COMP_WORDS[i + 1]-} != = ]]; then
            echo "$i"
            return
        elif [[ ${COMP_WORDS[i + 1]-} != = ]] && _pimutils_find "${COMP_WORDS[i]}"; then
            [[ $value == \[* ]] || { ((i++)) && [[ ${COMP_WORDS[i + 1]-} == = ]] && ((i += 2)); }
        fi
    done
}

_pimutils() {
    local cur prev words cword value help
    _init_completion -n = || return
    local tool=${1/#\~\//$HOME/} options program
    options=$(_pimutils_options)

    if [[ $tool == *pim-sim ]]; then
        program=$(_pimutils_first_operand)
        if [[ $program ]]; then
            _command_offset "$program"
            # pim-sim also looks in the current directory.
            ((program != COMP_CWORD)) || _filedir
            return
        fi
    fi

    if [[ " ${words[*]:0:cword} " == *" -- "* ]]; then
        _filedir
    elif [[ $cur == -*=* ]]; then
        local option=${cur%%=*}
        cur=${cur#*=}
        _pimutils_value "$option"
    elif _pimutils_find "$prev" && [[ $value != \[* ]]; then
        _pimutils_value "$prev"
    elif [[ $cur == -* ]]; then
        _pimutils_offer "$(awk -F '\t' '{ print $1 ($1 ~ /^--/ && $2 ~ /^=/ ? "=" : "") }' <<<"$options")"
    elif [[ $cur == @* ]]; then
        mapfile -t COMPREPLY < <(compgen -P @ -f -- "${cur#@}")
    else
        _filedir
    fi
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _pimutils pim-as pim-cc pim-compare pim-isagen pim-ld pim-objdump pim-opt pim-sim
