#!/usr/bin/env bats
# `make data`, against a mirror in a local folder.
load helpers
load make_helpers

MANIFESTS=$ROOT/examples/data

# Three files: one served as it is, one gzipped and one in an archive.
make_mirror() {
    local name source served=mirror/owner/repository/raw/1234
    mkdir -p manifests "$served" inner
    for name in a b c; do echo "$name" >inner/$name.def; done
    cp inner/a.def "$served"
    gzip <inner/b.def >"$served/b.def.gz"
    tar czf "$served/all.tar.gz" inner
    echo heading >manifests/files.tsv
    for source in a.def b.def.gz 'all.tar.gz!c.def'; do
        name=$(grep -o '.\.def' <<<"$source")
        printf 'x/%s.gz\towner/repository\t1234\t%s\tMIT\t%s\n' "$name" "$source" \
            "$(sha256sum <"inner/$name" | cut -c1-64)"
    done >>manifests/files.tsv
    cp "$MANIFESTS"/{layouts,libraries,suite}.tsv manifests
}

fetch() {
    "$MANIFESTS/fetch" manifests "file://$PWD/mirror" "my data"
}

@test "data: files arrive gzipped, and only the missing or damaged are fetched again" {
    make_mirror
    fetch
    [[ $(gzip -dc "my data"/x/*) == $'a\nb\nc' && -s "my data/layouts.tsv" ]]
    echo damaged >"my data/x/b.def.gz"
    [[ $(fetch) == $'x/b.def.gz\ndata: 1 files fetched'* ]]
}

@test "data: a file with the wrong checksum is not kept, and the folder is not called whole" {
    make_mirror
    echo other >mirror/owner/repository/raw/1234/a.def
    fails_with 1 "a.def does not hold what its checksum says" fetch
    [[ $(cd "my data" && echo * x/*) == "x x/b.def.gz x/c.def.gz" ]]
}

@test "data: make gives up soon on a mirror that has nothing" {
    run ! project_make data MIRROR="file://$PWD/nothing" DATA="$PWD/data"
    [[ $(grep -c 'could not get' <<<"$output") == 5 && $output == *"another MIRROR"* ]]
}

@test "data: every file that a layout needs has a source" {
    make_mirror
    fetch
    tail -n +2 "my data/layouts.tsv" | cut -f1,5,6 | tr '\t,' '\n' | sort -u >needed
    [[ $(cut -f1 "$MANIFESTS/files.tsv" | sort | comm -23 needed -) == - ]]
}
