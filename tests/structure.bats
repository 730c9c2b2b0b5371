#!/usr/bin/env bats
# The shape of the library, as common/README.md describes it.
load helpers

# Prints "includer included" for each include of the library, as paths without their suffix.
includes() {
    (cd "$ROOT/common" && grep -rE '^#include "' --include='*.[ch]' .) |
        sed -E 's|^\./(.*)\.[ch]:#include "(.*)\.h".*|\1 \2|'
}

# Passes on the includes that point the wrong way. A folder may include those of a lower rank.
wrong_way() {
    awk '
        function rank_all(names, level,    list, i, count) {
            count = split(names, list, " ")
            for (i = 1; i <= count; i++) rank[list[i]] = level ? level : i
        }
        function part(path, n,    parts) { split(path, parts, "/"); return parts[n] }
        function stage(path) { return part(path, 1) "/" part(path, 2) }
        BEGIN {
            rank_all("base", 1); rank_all("record geom", 2); rank_all("eda nn", 3)
            rank_all("layout data", 4); rank_all("split captive", 5); rank_all("cli", 6)
            rank_all("split/design split/cut split/features split/match split/model split/eval " \
                "split/export split/defend")
            rank_all("captive/library captive/drc captive/edit captive/draw captive/image " \
                "captive/recognise captive/harden captive/export")
        }
        {
            from = part($1, 1); to = part($2, 1)
            if (from == to && from ~ /^(split|captive)$/) { from = stage($1); to = stage($2) }
            if (!(from in rank && to in rank) || (from != to && rank[from] <= rank[to])) print
        }'
}

@test "includes point one way" {
    [[ $(includes | wc -l) -gt 100 ]]
    run -0 wrong_way < <(includes)
    [[ -z $output ]]
}

@test "an include that points the wrong way is noticed" {
    local wrong=('geom/rect eda/lexer' 'nn/tape eda/lexer' 'split/cut/cut captive/drc/check'
        'split/design/attack split/model/graph' 'base/error cli/options' 'new/file base/error')
    [[ $(printf '%s\n' "${wrong[@]}" | wrong_way | wc -l) == "${#wrong[@]}" ]]
}

@test "no modules include each other in a circle" {
    includes | tsort >/dev/null
}

# Prints the name that each typedef of the given files defines.
type_names() {
    perl -0777 -ne '
        s{//.*}{}g;
        s/__attribute__(\((?:[^()]|(?1))*\))//g;
        while (/\btypedef\b((?:[^;{]|(\{(?:[^{}]|(?2))*\}))*);/g) {
            my $declaration = $1 =~ s/\{.*\}//sr;
            print "$1\n" if $declaration =~ /^[^(]*\(\*(\w+)\)/ || $declaration =~ /(\w+)\s*(?:[(\[]|$)/;
        }' "$@"
}

@test "no two headers define one type name" {
    mapfile -t headers < <(find "$ROOT/common" -name '*.h')
    type_names "${headers[@]}" | sort >names
    [[ $(wc -l <names) == $(cat "${headers[@]}" | grep -cE '^ *typedef ') ]]
    run -0 uniq -d names
    [[ -z $output ]]
}

@test "every form of typedef is seen" {
    cat >forms.h <<'END'
typedef struct {
    struct { int key; } *map; // no typedef Comment;
} A;
typedef enum { ONE, TWO } B;
typedef struct C C;
typedef bool D(const A *a,
               void (*visit)(int));
typedef void (*E)(int);
typedef float F
    __attribute__((vector_size(4 * sizeof(float))));
typedef A *G[3];
END
    [[ $(type_names forms.h | xargs) == "A B C D E F G" ]]
}

@test "no folder of the library holds more than 50 files" {
    find "$ROOT/common" -type f -printf '%h\n' | sort | uniq -c | awk '$1 > 50 { print; exit 1 }'
}

@test "the map names every folder" {
    local folder
    while read -r folder; do
        grep -qF "\`$folder/\`" "$ROOT/common/README.md" || { echo "$folder" && false; }
    done < <(find "$ROOT/common" -mindepth 1 -type d -printf '%P\n')
}

@test "the files that the map names exist" {
    local path
    # shellcheck disable=SC2016
    grep -oE '`[a-z/_0-9]+/[a-z_0-9-]+\.[ch]`' "$ROOT/common/README.md" | tr -d '`' >paths
    # shellcheck disable=SC2016
    awk -F'|' '$2 ~ /\/`/ {
        gsub(/[` ]/, "")
        for (i = split($(NF - 1), files, ","); i > 0; i--) print $2 files[i]
    }' "$ROOT/common/README.md" >>paths
    grep -x split/design/attack.h paths
    while read -r path; do
        [[ -f $ROOT/common/$path ]] || { echo "$path" && false; }
    done <paths
}
