#!/usr/bin/env bash
# fabveil-report's command line and messages.
# shellcheck disable=SC2034 # the other parts read the settings

technology=() # the --lef and --lib options, as the filters take them
lefs=() cell_files=() rules='' cell_layer='' method=grow architecture=recognet
layout='' output='' nets='' split='' goal='' model='' depth=1 seed=1 quiet=''
threads=$(nproc) # which follows OMP_NUM_THREADS

usage() {
    cat <<'END'
usage: fabveil-report [OPTION]... DEF
Say on one page what a split layout leaks, and what hiding it costs.

stdout: the answer, in three sentences

      --lef FILE           technology or cell LEF
                           (required; may be repeated)
      --lib FILE           Liberty library, for loads, clocks and delays
                           (may be repeated)
      --nets FILE          the secrets: the nets listed here
      --split LAYER        highest routing layer that the foundry gets: its name, or its number from 1
                           (default the third)
      --goal PERCENT       the most that may be recovered of the secrets' sinks, or else of the cut pins
                           (0 to 100; default 30 with --nets, else 50)
      --depth N            levels of the hierarchy that tell modules apart
                           (1 to 100; default 1)
  -m, --model FILE         a model from nntrain, instead of the built-in one
      --gds FILE           the cells' GDSII, for a second part on gate recognition
                           (may be repeated)
      --rules NAME         with --gds, the process: a built-in name, or a rule file
      --layer NAME         with --gds, the layer that is photographed and hardened
                           (default the rules' metal)
      --method NAME        with --gds, how advgen hardens the cells
                           (one of grow, twin, redraw; default grow)
      --arch NAME          with --gds, the network to harden against
                           (default recognet)
  -o, --output FOLDER      write report.html and report.json here
                           (required)
      --seed N             seed of the random choices
                           (default 1)
      --threads N          threads to use, instead of OpenMP's default
                           (1 to 1024)
  -q, --quiet              print no notes or progress
  -h, --help               print this help
  -V, --version            print the version
END
}

version() {
    layout2frag --version | sed 's/.* //'
}

note() {
    [[ $quiet ]] || printf 'fabveil-report: %s\n' "$1" >&2
}

fail() {
    printf 'fabveil-report: %s\n' "$1" >&2
    exit 1
}

fail_usage() {
    printf "fabveil-report: %s\nTry 'fabveil-report --help'.\n" "$1" >&2
    exit 2
}

# usage: set_path VARIABLE PATH. The path is spelled so that no program takes it for an option.
set_path() {
    if [[ $2 == -* ]]; then printf -v "$1" ./%s "$2"; else printf -v "$1" %s "$2"; fi
}

# usage: set_input VARIABLE PATH
set_input() {
    [[ $2 != - && ! -p $2 && ! -c $2 ]] || fail_usage "'$2' can be read only once; give a file"
    set_path "$@"
}

# usage: set_count VARIABLE TEXT MOST
set_count() {
    if ! [[ $2 =~ ^[0-9]{1,9}$ ]] || ((10#$2 < 1 || 10#$2 > $3)); then
        fail_usage "--$1 is '$2'; give a whole number from 1 to $3"
    fi
    printf -v "$1" %d $((10#$2))
}

# usage: set_option NAME VALUE
set_option() {
    local path
    case $1 in
    --lef) set_input path "$2" && technology+=("$1" "$path") && lefs+=("$1" "$path") ;;
    --lib) set_input path "$2" && technology+=("$1" "$path") ;;
    --gds) set_input path "$2" && cell_files+=("$path") ;;
    --rules) set_input rules "$2" ;;
    --layer) cell_layer=$2 ;;
    --method)
        [[ $2 =~ ^(grow|twin|redraw)$ ]] || fail_usage "--method is '$2'; give one of grow, twin, redraw"
        method=$2
        ;;
    --arch) architecture=$2 ;;
    --nets)
        [[ ! $nets ]] || fail_usage "--nets is given twice; list all the secrets in one file"
        set_input nets "$2"
        ;;
    --model | -m) set_input model "$2" ;;
    --output | -o) set_path output "$2" ;;
    --split) split=$2 ;;
    --depth) set_count depth "$2" 100 ;;
    --threads) set_count threads "$2" 1024 ;;
    --seed)
        [[ $2 =~ ^[0-9]{1,15}$ ]] || fail_usage "--seed is '$2'; give a whole number of up to 15 digits"
        seed=$((10#$2))
        ;;
    --goal)
        goal=${2%\%}
        [[ $goal =~ ^(100(\.0*)?|[0-9]{1,2}(\.[0-9]*)?)$ ]] ||
            fail_usage "--goal is '$2'; give a percentage from 0 to 100"
        ;;
    esac
}

parse_options() {
    local operands=()
    while (($#)); do
        case $1 in
        --help | -h) usage && exit ;;
        --version | -V) echo "fabveil-report (fabveil) $(version)" && exit ;;
        --quiet | -q) quiet=1 ;;
        --lef | --lib | --nets | --split | --goal | --depth | --model | -m | --output | -o | --seed | --threads | \
            --gds | --rules | --layer | --method | --arch)
            [[ ${2:-} ]] || fail_usage "$1 needs a value"
            set_option "$1" "$2"
            shift
            ;;
        --) operands+=("${@:2}") && break ;;
        --*=*) set -- '' "${1%%=*}" "${1#*=}" "${@:2}" ;;
        -[mo]?*) set -- '' "${1:0:2}" "${1:2}" "${@:2}" ;;
        -?*) fail_usage "unknown option '$1'" ;;
        *) operands+=("$1") ;;
        esac
        shift
    done
    ((${#operands[@]} == 1)) || fail_usage "${#operands[@]} layouts are named; give one DEF, and --lef before each LEF"
    set_input layout "${operands[0]}"
    ((${#lefs[@]})) || fail_usage "--lef is required"
    [[ ${cell_files[0]:+yes} == "${rules:+yes}" ]] || fail_usage "--gds and --rules go together; give both or neither"
    [[ $output ]] || fail_usage "--output is required"
    [[ $goal ]] || goal=$([[ $nets ]] && echo 30 || echo 50)
}
