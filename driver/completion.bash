# Bash completion for heddle and its compilers. Where nothing is offered, Bash completes file names.

# Offers those of the words that begin with what has been typed, which Bash has cut at its last `=`.
_heddle_offer() {
    local typed=$1 word kept=
    [[ $typed == *=* && $COMP_WORDBREAKS == *=* ]] && kept=${typed%=*}=
    for word in "${@:2}"; do
        [[ $word == "$typed"* ]] && COMPREPLY+=("${word#"$kept"}")
    done
    [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}

_heddle() {
    local line=${COMP_LINE:0:COMP_POINT}
    local typed=${line##*[[:space:]]} before
    read -ra before <<<"${line%"$typed"}"
    COMPREPLY=()
    if [[ ${before[0]} != *heddle || $line == *' -- '* ]]; then
        [[ $typed == -* ]] || return 0
        _heddle_offer "$typed" -fheddle-fp={reorder,strict} -fheddle-assume={in-bounds,no-overlap} -fheddle-report= \
            -fheddle-scope={program,file} -fheddle-target={threads,{,mpi+}cuda{,-sim},mpi} \
            -fheddle-hoist={calls,loops,neighbours,off} -fheddle-verify -fheddle-dvmh{,=marked,=all} \
            -fheddle-math={exact,vector} -fheddle-restructure={on,off} -fheddle-profile= \
            -Rpass=heddle -Rpass-missed=heddle
        [[ $typed != -fheddle-report=* && $typed != -fheddle-profile=* ]] || COMPREPLY=()
    elif [[ ${#before[@]} == 1 ]]; then
        _heddle_offer "$typed" analyze try annotate rewrite check debug profile predict config --help --version
    elif [[ ${before[-1]} == -p ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$typed")
    elif [[ ${before[-1]} == --level ]]; then
        _heddle_offer "$typed" ends checksums regions iterations distributed writes everything
    elif [[ ${before[-1]} == --do ]]; then
        _heddle_offer "$typed" interchange reverse distribute fuse {expand,privatize}-array substitute-induction \
            while-to-for inline propagate rename split-struct remove-dead-code
    elif [[ $typed == -* ]]; then
        case ${before[1]} in
        analyze) _heddle_offer "$typed" -p --json --html --sarif --baseline --profile ;;
        try) _heddle_offer "$typed" -p --args --input --runs ;;
        check) _heddle_offer "$typed" -p --args --input ;;
        annotate) _heddle_offer "$typed" -p --model={openmp,dvmh} --distribute --at -o --diff --in-place --json ;;
        rewrite) _heddle_offer "$typed" -p --do --at --suggest -o --diff --in-place --json ;;
        debug)
            _heddle_offer "$typed" -p --args --input --ranks --tested-flags --reference-{flags,ranks,files} --level \
                --faces --corners --loops --absolute --relative --no-correction --ignore --estimate --record --against
            ;;
        profile)
            _heddle_offer "$typed" -p --args --input --threads --ranks --scaling --dependences -o --trace --recording \
                --executable --show
            ;;
        predict) _heddle_offer "$typed" --machine --measure --threads --ranks --rank-threads --gpus --plot --json ;;
        config) _heddle_offer "$typed" -p --libs --cflags --plugin --targets --prefix ;;
        esac
    fi
}

complete -o default -F _heddle heddle heddle-cc heddle-c++ heddle-fc
