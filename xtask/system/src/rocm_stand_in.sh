#!/bin/sh
# Answers for the ROCm programs that TensileLite 4 runs, by the name that it is linked under.
# rocsmith sets ROCSMITH_TARGET, ROCSMITH_CLANG and ROCSMITH_ANSWERS.
set -eu

case "${0##*/}" in
amdgpu-arch)
    echo "$ROCSMITH_TARGET"
    ;;
hipcc)
    # Below this version, Tensile silently writes kernels that do not preload their arguments.
    echo "HIP version: 6.4.43483-0"
    ;;
client)
    # Tensile goes on only if its client leaves a file of results.
    : >"$(sed -n 's/^results-file=//p' "$2")"
    ;;
assembler)
    # Tensile tries some 45 instructions on each of 18 targets. Only one target matters.
    case " $* " in *" -mcpu=$ROCSMITH_TARGET "*) ;; *) exit 1 ;; esac
    source=$(cat)
    key=$(printf '%s\n' "$*" "$source" | sha256sum)
    answer="$ROCSMITH_ANSWERS/${key%% *}"
    [ -e "$answer.yes" ] && exit 0
    [ -e "$answer.no" ] && exit 1
    status=0
    said=$(printf '%s\n' "$source" | "$ROCSMITH_CLANG" -o /dev/null -c "$@" 2>&1) || status=$?
    if [ "$status" = 0 ] && [ -z "$said" ]; then
        : >"$answer.yes"
        exit 0
    fi
    # A higher status is a signal, which says nothing of the instruction.
    [ "$status" -le 1 ] && : >"$answer.no"
    exit 1
    ;;
esac
