#!/usr/bin/env bats
# Lists of nets for --lift, as people type them and spreadsheets save them.
load helpers
load layout

# usage: lift TEXT
# The text, with its backslash escapes, is the list. Net `a[0]` lies below net `b`.
lift() {
    printf '%b' "$1" >list
    nets '- a\[0\] ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) ;
        - b ( u2 Y ) ( u3 A ) + ROUTED M1 ( 11600 1000 ) ( * 9000 ) ( 10400 * ) ;
        - VDD ( * VDD ) ;' | split_at M1 -q --lift list
}

# usage: all_lift JSON TEXT...
# Each list must leave these fragments.
all_lift() {
    local text
    for text in "${@:2}"; do
        lift "$text" | shows groups "$1" || return
    done
}

@test "net list: any separator, heading, title, quotes or line end gives the same nets" {
    all_lift '["u1/Y", "u2/A", "u2/Y", "u3/A"]' 'a[0], b' 'a[0];b\r' 'a[0]\rb\r' 'sep=;\na[0];1,5\nb;2' \
        '\xef\xbb\xbf"Net name","Why"\r\n"a[0]","a ""key"",\nsecret"\r\n,\r\n\xc2\xa0b ,\r\n' \
        'Nets to lift;;\n;;\n#;Slack;NET\n1;0,5;a[0]\n2;0,7;b\n3\n' ',net\n,a[0]\n# not, "this\n,b' \
        'design\tsplit\tnet\ntop\tM1\ta[0]\ntop\tM1\tb\n' 'a[0],key\nb,clock\n'
}

@test "net list: only the column of nets counts" {
    all_lift '["u1/Y u2/A", "u2/Y", "u3/A"]' 'net,next to\nb,a[0]\n' 'name,net\na[0],b' 'b\ta[0]' 'b # c, a[0]'
}

@test "net list: a misspelt net is never taken for a heading or a remark" {
    fails_with 1 "list:1: design 'top' has no net 'net_1'" lift 'net_1\nb\n'
    fails_with 1 "list:1: design 'top' has no net 'c'" lift 'b,c\n'
    fails_with 1 "list:2: design 'top' has no net 'c'" lift 'b,a[0]\nb,c\n'
    fails_with 1 "list:2: design 'top' has no net 'c'" lift 'net,why\nc,key\nb,key\n'
    fails_with 1 "list:2: this quote is never closed" lift 'b\n"a[0]\n'
}

@test "net list: one that lifts nothing, or names what cannot be lifted, is refused" {
    fails_with 1 "list: it names no net" lift '# none yet\n'
    fails_with 1 "list: it names no net" lift 'net,why\n'
    fails_with 1 "list:2: net 'VDD' cannot be lifted" lift 'b\nVDD\n'
}

@test "net list: a layout that is already split has nothing to lift" {
    echo b >list
    nets '- a ( u1 Y ) + ROUTED M1 ( 1600 1000 ) via1 ; - c ( u2 A ) + ROUTED M1 ( 10400 1000 ) via1 ;
        - b ( u2 Y ) ( u3 A ) + ROUTED M1 ( 11600 1000 ) ( * 9000 ) ( 10400 * ) ;' >feol.def
    fails_with 1 "the wiring above M1 is missing, so no net can be lifted" split_at M1 --lift list <feol.def
}
