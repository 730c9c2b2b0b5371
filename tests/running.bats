#!/usr/bin/env bats
# What every program does round its job: it spares files, shares cores, and says truly why it failed.
load helpers
load layout

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 NEW M2 ( 1600 1000 ) ( 10400 * ) via1 ;' >a.def
    split_at 1 <a.def | tee frags | frag2feat >pairs
    nntrain -q --epochs 1 --validate 0 -o model <pairs
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{a.def,frags,pairs,model} .
}

@test "output: no spelling of an input is written over, and stdin is not read first" {
    ln -s model soft && ln model hard && tar cf models.tar model && cp models.tar kept.tar
    for name in model ./model "../${PWD##*/}/model" soft hard; do
        fails_with 2 "would overwrite the input model" nntrain -m model -o "$name" </dev/null
        fails_with 2 "would overwrite the input $name" advgen -m "$name" --report model </dev/null
    done
    fails_with 2 "would overwrite" nntrain -m 'models.tar!model' -o models.tar </dev/null
    # shellcheck disable=SC2094
    fails_with 2 "the input on stdin" cell2lib --gds frags <frags
    fails_with 2 "writing stdout would overwrite" bash -c 'frag2feat <frags >>frags'
    cmp model "$BATS_FILE_TMPDIR/model"
    cmp frags "$BATS_FILE_TMPDIR/frags"
    cmp models.tar kept.tar
}

@test "output: a file that Liberty includes is an input too" {
    echo 'library(l) { include_file(part); }' >cells.lib && echo 'cell(INV) { }' >part
    fails_with 2 "the input ./part" bash -c 'layout2frag "$@" --lib cells.lib --split 1 a.def >>part' - "${LEFS[@]}"
}

@test "output: a write-protected file stays, for root too" {
    chmod a-w model && ln -s model link
    fails_with 1 "write-protected" nntrain -o model </dev/null
    fails_with 1 "write-protected" frag2def -o link <frags
    cmp model "$BATS_FILE_TMPDIR/model"
}

@test "output: two may not share a file or stdout, and a new file follows the umask" {
    fails_with 2 "two outputs" bash -c 'advgen --method random --report out <frags >out'
    fails_with 2 "two outputs" bash -o pipefail -c 'advgen --method random --report - <frags | cat'
    fails_with 2 "two outputs" cell2lib --gds new --lef ./new </dev/null
    (umask 027 && frag2def -o new.def <frags)
    [[ $(stat -c %a new.def) == 640 ]]
}

@test "threads: a program starts once, with all cores, and idle threads soon sleep unless told otherwise" {
    settings() { env -u OMP_NUM_THREADS -u OMP_WAIT_POLICY OMP_DISPLAY_ENV=verbose "$@" nnscore -V 2>&1; }
    cores=$(env -u OMP_NUM_THREADS nproc)
    for binding in OMP_PROC_BIND=true OMP_PLACES=threads; do
        env -u OMP_NUM_THREADS $binding OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %N' \
            frag2feat <frags 2>teams >/dev/null
        ((cores == 1)) || grep -qx "team of $cores" teams
    done
    [[ $(settings) == *"GOMP_SPINCOUNT = '5000'"* ]]
    [[ $(settings GOMP_SPINCOUNT=7) == *"GOMP_SPINCOUNT = '7'"* ]]
    [[ $(settings OMP_WAIT_POLICY=passive) == *"GOMP_SPINCOUNT = '0'"* ]]
}

@test "archives: what cannot be read is called what it is" {
    refused() { fails_with 1 "$1" layout2frag "${LEFS[@]}" --split 1 "$2"; }
    ln -s a.def soft.def && ln a.def hard.def && echo text >README
    zip -qP secret secret.zip a.def && zip -qy soft.zip soft.def
    tar cf soft.tar README soft.def && tar cf all.tar soft.def a.def hard.def
    zstd -q --long=31 <a.def >long.zst
    refused "'a.def' is encrypted" secret.zip
    refused "zstd -d --long=31" long.zst
    refused "'soft.def' is a link to 'a.def'" soft.tar
    refused "'soft.def' is a link to 'a.def'" soft.zip
    refused "'hard.def' is a link to 'a.def'" 'all.tar!hard.def'
    layout2frag "${LEFS[@]}" --split 1 all.tar | cmp - frags
    cp a.def 'b!.def' && tar cf 'c!.tar' 'b!.def'
    layout2frag "${LEFS[@]}" --split 1 'c!.tar!b!.def' | cmp - frags
}

@test "pipe: the stage that fails has the only word, and all after it fail" {
    statuses() { bash -c "$1"'; echo "${PIPESTATUS[*]}"' 2>said; }
    [[ $(statuses 'layout2frag --lef absent --split 1 a.def | frag2feat | nnscore | rec2json | json2rec | evalccr') == '1 1 1 1 1 1' ]]
    [[ $(<said) == "layout2frag: absent: No such file or directory" ]]
    [[ $(statuses 'head -c 200 frags | frag2feat | netmatch | evalccr') == '0 1 1 1' ]]
    [[ $(<said) == "frag2feat: "*"cut short"* && $(wc -l <said) == 1 ]]
}

@test "pipe: a failure that nobody has explained is reported, and a stage's own too" {
    fails_with 1 "the stream is empty" bash -c 'frag2feat --no-such 2>/dev/null | evalccr'
    fails_with 1 "nnscore: absent" bash -c 'frag2feat --no-such | nnscore -m absent'
    { frag2feat --no-such || cat frags; } | frag2feat | cmp - pairs
}

@test "memory: whichever allocator runs out, the program is named and the cause is given" {
    [[ -z ${SANITIZED:-} ]] || skip "the sanitizers need the address space"
    capped() { (ulimit -v "$1" && exec "${@:2}"); }
    capped 250000 nnscore --threads 1 <pairs >scored
    # Jansson and msgpack take many times the size of these lists, and libgomp a stack a thread.
    python3 -c 'print("{\"type\":\"header\",\"a\":[" + "[]," * 3000000 + "0]}")' >text
    fails_with 1 "json2rec: out of memory" capped 250000 json2rec <text
    python3 -c 'import sys; sys.stdout.buffer.write(b"\x81\xa1a\xdd\x00\xa0\x00\x00" + bytes(10 << 20))' >stream
    fails_with 1 "rec2json: out of memory" capped 250000 rec2json <stream
    fails_with 1 "nnscore: out of memory" capped 250000 nnscore --threads 200 <pairs
}
