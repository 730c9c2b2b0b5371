#!/usr/bin/env bats
# Lists of nets, as people type them and spreadsheets save them.
load helpers
load layout

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    nets '- a\[0\] ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) ;
        - b ( u2 Y ) ( u3 A ) + ROUTED M1 ( 11600 1000 ) ( * 9000 ) ( 10400 * ) ;' |
        split_at M1 -q | netmatch --method nearest >choices
}

# usage: drivers TEXT
# The text, with its backslash escapes, is the list. Prints the drivers of the nets that it selects.
drivers() {
    printf '%b' "$1" >list
    evalnets --nets list --json <choices | jq -r .driver | sort | xargs
}

# usage: all_select DRIVERS TEXT...
all_select() {
    local text
    for text in "${@:2}"; do
        diff <(echo "$1") <(drivers "$text") || return
    done
}

@test "net list: any separator, heading, title, quotes or line end gives the same nets" {
    all_select 'u1/Y u2/Y' 'a[0], b' 'b, a[*]' 'net\na\\[*\\]\nb' 'a[0];b\r' 'a[0]\rb\r' 'sep=;\na[0];1,5\nb;2' \
        '\xef\xbb\xbf"Net name","Why"\r\n"a[0]","a ""key"",\nsecret"\r\n,\r\n\xc2\xa0b ,\r\n' \
        'Nets to lift;;\n;;\n#;Slack;NET\n1;0,5;a[0]\n2;0,7;b\n3\n' ',net\n,a[0]\n# not, "this\n,b' \
        'design\tsplit\tnet\ntop\tM1\ta[0]\ntop\tM1\tb\n' 'a[0],key\nb,clock\n'
}

@test "net list: only the column of nets counts" {
    all_select u2/Y 'net,next to\nb,a[0]\n' 'name,net\na[0],b' 'b\ta[0]' 'b # c, a[0]'
}

@test "net list: a misspelt net is never taken for a heading or a remark" {
    fails_with 1 "list:1: design 'top' has no net 'net_1'" drivers 'net_1\nb\n'
    fails_with 1 "list:1: design 'top' has no net 'c'" drivers 'b,c\n'
    fails_with 1 "list:2: design 'top' has no net 'c'" drivers 'b,a[0]\nb,c\n'
    fails_with 1 "list:2: design 'top' has no net 'c'" drivers 'net,why\nc,key\nb,key\n'
    fails_with 1 "list:2: this quote is never closed" drivers 'b\n"a[0]\n'
}

@test "net list: one that names nothing is refused" {
    fails_with 1 "list: it names no net" drivers '# none yet\n'
    fails_with 1 "list: it names no net" drivers 'net,why\n'
}

@test "net list: escapes may be typed, and a net may be named twice" {
    all_select u1/Y 'a\\[0\\]' '\xef\xbb\xbf# net\tdriver\r\n\r\n  a[0], a[0] # twice\r\na[0]\tu1/Y'
}
