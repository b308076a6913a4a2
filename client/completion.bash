# Bash completion for collide and collided. Both programs supply their own words.
# shellcheck shell=bash

_collide_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "${COMP_WORDS[COMP_CWORD]}")
}

_collide_options() {
    "$1" --help 2>/dev/null | grep '^  --' | grep -oE '(^ |,) --[a-z-]+' | tr -d ' ,'
}

_collide() {
    local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} first=1
    COMPREPLY=()
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --token-file)
        compopt -o default 2>/dev/null
        return 0
        ;;
    --connect | --world | --timeout) return 0 ;;
    esac
    # Finds the operation. Bash makes words of their own out of = and :, as in --connect=HOST:PORT.
    while ((first < COMP_CWORD)); do
        case ${COMP_WORDS[first]} in
        --connect | --world | --token-file | --timeout | *[=:])
            ((++first))
            [[ ${COMP_WORDS[first]} == *[=:] ]] || ((++first))
            ;;
        -* | ']') ((++first)) ;;
        *) break ;;
        esac
    done
    if ((first == COMP_CWORD)) && [[ $word == -* ]]; then
        _collide_offer "$(_collide_options "$program")"
    elif ((first <= COMP_CWORD)); then
        mapfile -t COMPREPLY < <("$program" --complete \
            "${COMP_WORDS[@]:first:COMP_CWORD-first}" "$word" 2>/dev/null)
    fi
}

_collided() {
    COMPREPLY=()
    if [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then
        _collide_offer "$(_collide_options "${1/#\~/$HOME}")"
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --fsync ]]; then
        _collide_offer "second always"
    fi
}

complete -F _collide collide
complete -o default -F _collided collided
