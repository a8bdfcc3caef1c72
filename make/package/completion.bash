# Bash completion for offerlab. Commands, options and formats come from the program's own help.

_offerlab() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words
    # Bash splits --as=offer into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')"
    elif [[ $previous == --as ]]; then
        words=$("$program" decode --help | sed -n 's/,//g; s/^Formats: //p')
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z_-]*\).*/\2/p')
    elif [[ $previous =~ ^--[a-z_-]+$ ]]; then
        # The help shows a choice as --format=text|json|github.
        words=$("$program" "$command" --help 2>/dev/null |
            sed -n "s/^  \(-., \)\?$previous=\([a-z0-9]*|[a-z0-9|]*\).*/\2/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _offerlab offerlab
