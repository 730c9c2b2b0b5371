#!/usr/bin/env bats
# fabveil-report.
load helpers
load layout

TECHNOLOGY=(--lef "$DEMO.lef" --lib "$DEMO.lib")
ONE_NET='- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 NEW M2 ( 1600 1000 ) ( 10400 * ) via1 ;'

# A whole report on a small design with secrets, one of which has markup for a name.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gzip -dc "$ROOT/examples/designs/crc.def.gz" | sed 's|^- _100_ *$|- <b>x</b>|' >"a chip's.def"
    printf '%s\n' '<b>x</b>' _101_ _102_ _103_ >key.txt
    fabveil-report "${TECHNOLOGY[@]}" --nets key.txt --split 4 --goal 60 "a chip's.def" -o out >answer
}

use_crc() {
    cp -a "$BATS_FILE_TMPDIR"/* .
}

# usage: [MODEL=NAME] figures_of DEF LAYER [OPTION]...
figures_of() {
    layout2frag -q "${TECHNOLOGY[@]}" --split "$2" "$1" | frag2feat | nnscore -m "${MODEL:-built-in}" | netmatch |
        evalccr -q --json "${@:3}" | jq 'del(.hit_rates, .file)'
}

# A layout of one net, on which a report takes next to no time.
tiny_report() {
    [[ -e tiny.def ]] || nets "$ONE_NET" >tiny.def
    fabveil-report "${LEFS[@]}" tiny.def -o out "$@"
}

# usage: decide SPLIT GOAL FILTER. Each line of stdin is LAYER DEFENCE VIAS NETLIST CCR NEAREST.
decide() {
    jq -Rse -L "$ROOT/common/report" "include \"decision\"; rtrimstr(\"\\n\") / \"\\n\" | map(. / \" \" | map(tonumber? // .)
        | {layer: .[0], defence: .[1], words: [], cost: {more_vias: .[2]},
            all: {netlist_recovered: .[3], ccr: .[4], nearest_ccr: .[5]}}) | decide($1; $2) | $3"
}

@test "report: its figures are those of the plain pipe, and its command makes the layout that it scored" {
    use_crc
    diff <(jq '.layers[1].all' out/report.json) <(figures_of "a chip's.def" 2)
    diff <(jq .chosen.secrets out/report.json) <(figures_of "a chip's.def" 4 --nets key.txt)
    jq -e '.recommendation.leak <= 60 and .chosen.leak > 60' out/report.json
    eval "$(jq -r .recommendation.command out/report.json) --cost cost.json"
    diff <(jq .recommendation.cost out/report.json) <(jq . cost.json)
    diff <(jq .recommendation.secrets out/report.json) \
        <(MODEL=built-in-defended figures_of safe.def "$(jq .recommendation.layer out/report.json)" --nets key.txt)
    diff <(jq -r '.answer[]' out/report.json) <(head -n 3 answer)
}

@test "report: every number on the page is in report.json" {
    use_crc
    perl -0pe 's/<(style|svg|code|footer)\b.*?<\/\1>//gs; s/<[^>]*>/ /g; s/(\d),(\d{3})/$1$2/g' out/report.html |
        grep -oE '\b[0-9]+(\.[0-9]+)?' >shown
    [[ $(wc -l <shown) -gt 100 ]]
    jq -e --slurpfile shown shown '[.. | numbers | fabs] as $known
        | [$shown[] | . as $number | select(any($known[]; (. - $number | fabs) < 0.1) | not)] == []' out/report.json
}

@test "report: a name stays text, and the page refers to no other file" {
    use_crc
    grep -qF '&lt;b&gt;x&lt;/b&gt;' out/report.html
    run -1 grep -F '<b>x' out/report.html
    jq -e 'any(.before.secret_nets[]; .net == "<b>x</b>")' out/report.json
    run -1 grep -P '(src|href)="(?!data:)|url\(|@import|<script' out/report.html
}

@test "report: it resumes, and does again only what has changed" {
    tiny_report
    cp out/report.html first.html
    touch tiny.def
    rm out/report.* out/work/*/2-none.* # as if it had been killed
    tiny_report 2>err
    [[ $(grep attacking err) == *M2 && $(grep -c attacking err) == 1 ]]
    cmp first.html out/report.html

    tiny_report --split M1 --goal 100 2>err
    run -1 grep attacking err
    jq -e '.split == "M1" and .chosen.meets_goal' out/report.json

    sed -i 's/+ PLACED ( 10000 8000 ) N/+ UNPLACED/' tiny.def
    tiny_report
    grep -q '1 components are not placed' out/report.html
}

@test "report: a refusal, a goal that is not met and a missing Liberty file are told" {
    tiny_report --split 3 --goal 0 >answer
    jq -e '.recommendation == null and any(.defences[]; .refusal)' out/report.json
    grep -q '^Nothing that was tried meets the goal' answer
    grep -q 'liftnets refused.*fewer than two' out/report.html
    grep -q 'No Liberty file' out/report.html
}

@test "report: the highest split wins and then the fewest vias, unless the low rate is an illusion" {
    local runs=$'3 none 0 90 80 10\n3 5 5 70 45 10\n3 10 10 60 30 10\n3 2 2 80 40 55\n5 none 0 99.9 20 10'
    decide 3 50 '.recommendation | [.layer, .defence] == [3, 5]' <<<"$runs"
    decide 3 50 '[.recommendation.layer, .cheapest_at_split.defence] == [4, 5]' <<<"$runs"$'\n4 20 20 69 49 10'
    decide 3 50 '.recommendation.layer == 3' <<<"$runs"$'\n4 20 20 75 49 10'
    decide 3 25 '.recommendation == null and .closest.defence == 10' <<<"$runs"
}

# usage: search SPLIT GOAL FILTER. Follows the plan through made-up runs on six layers, in which
# each layer leaks 20 points more than the one below, and each percent of vias hides one point.
search() {
    jq -ne -L "$ROOT/common/report" 'include "decision"; include "plan";
        def run($layer; $defence): (20 * $layer - (($defence | numbers | . + 1) // 0)) as $leak
            | {layer: $layer, defence: $defence, words: [], cost: {more_vias: $defence, more_wire: 0},
                all: {netlist_recovered: $leak, ccr: $leak, nearest_ccr: 0}};
        def plan: decide('"$1; $2"') | next_runs;
        [run(range(1; 6); "none")] | until(plan == []; . + [plan[] | run(.[0]; .[1])]) | decide('"$1; $2) | $3"
}

@test "report: the search finds the cheapest run without making them all" {
    search 3 50 '(.recommendation | [.layer, .defence]) == [3, 10] and [.defences[].defence] == [5, 10, 20, 20]'
    search 3 58 '(.recommendation | [.layer, .defence]) == [3, 2] and (.defences | length) == 5'
    search 3 60 '(.recommendation | [.layer, .defence]) == [4, 20] and .cheapest_at_split.defence == "none"'
    search 4 30 '(.recommendation | [.layer, .defence]) == [2, 10] and .cheapest_at_split == null'
    search 1 0 '(.recommendation | [.layer, .defence]) == [1, 20] and (.defences | length) == 3'
}

@test "report: nearly all is not shown as all" {
    jq -ne -L "$ROOT/common/report" 'include "words"; [99.97, 100, 0.04 | percent] == ["99.9%", "100.0%", "0.0%"]'
}

@test "report: mistakes are named, and no page is written" {
    echo no_such_net >key.txt
    fails_with 1 no_such_net tiny_report --nets key.txt
    fails_with 1 "missing.lib: No such file" tiny_report --lib missing.lib
    fails_with 2 "from 0 to 100" tiny_report --goal 120
    fails_with 2 "read only once" tiny_report --nets <(echo n)
    fails_with 2 "give one DEF" tiny_report second.def
    [[ ! -e out/report.html ]]
}

@test "report: make passes its variables on" {
    load make_helpers
    nets "$ONE_NET" >'my! chip.def'
    project_make report LEF="$LAYOUT/tech.lef $LAYOUT/cells.le?" DEF="$PWD/my! chip.def" SPLIT=1 GOAL=100 OUT="$PWD/a b"
    jq -e '.split == "M1" and .goal.percent == 100' 'a b/report.json'
}

@test "report: given the cells, it says what each attacker names before and after hardening" {
    load cell_helpers
    load stand_ins
    export -f nntrain advgen
    toy_library
    local cells=(--rules nangate45 --lef toy.lef)
    fabveil-report "${cells[@]}" --gds toy.gds --arch conv2,pool8,pool4,fc8 "$TOY/toy.def" -o out
    lib2cell -q "${cells[@]}" toy.gds | rasterize --layer metal1 >stock
    morph --copies 7 <stock | nntrain -q --arch template -o template.model
    rasterize --layer metal1 --def "$TOY/toy.def" <stock | morph --seed 3 | nnscore -m template.model | evalgate --json >plain
    jq -e --slurpfile plain plain '.gates.attackers | all(.hardened.images == $plain[0].images)
        and .[0].hardened.edited_against_model and .[2].stock.accuracy == $plain[0].accuracy' out/report.json
    grep -q 'What a reverse engineer reads from metal1' out/report.html

    fabveil-report "${cells[@]}" --gds toy.gds --arch conv2,pool8,pool4,fc8 --method twin "$TOY/toy.def" -o out 2>err
    jq -e '.gates | .method == "twin" and (.attackers[0].hardened.edited_against_model | not)' out/report.json
    grep -q 'joining the design' err
    run -1 grep 'stock' err
}
