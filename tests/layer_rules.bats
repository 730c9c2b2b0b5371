#!/usr/bin/env bats
# The statements between layers in a rule file, and the reasons why a layer cannot be edited.
load helpers
load cell_helpers

NANGATE=$ROOT/common/data/nangate45.rules

@test "rules: the contact keywords mean what their statements do" {
    toy_library
    sed -E '/^contact-(margin|to-poly|inside|overhang)|^wide-|^end/d; s/^wider 270/wider 90 300 90\n&/' "$NANGATE" >long.rules
    cat >>long.rules <<'EOF'
enclose contact by metal1 0/35
enclose contact by poly 5
enclose contact by active 5
space contact on active to poly 35
margin contact 40 40
end
EOF
    edited() {
        lib2cell -q --rules "$1" toy.gds | rasterize --layer metal1,contact --width 80 --height 170 |
            advgen -q --method random --share 0.2 | cell2lib --gds "$2" 2>notes
    }
    edited nangate45 short.gds
    edited long.rules long.gds
    grep -q ' and [1-9][0-9]* contacts' notes
    cmp short.gds long.gds
}

@test "rules: a wrong statement is refused with its line and an example" {
    refused() {
        sed "s/^end/$2\n&/" "$NANGATE" >bad.rules
        fails_with 1 "bad.rules:$(wc -l <"$NANGATE"): $1" lib2cell --rules bad.rules --lef "$TOY/toy.lef"
    }
    refused "'enclose' needs more values, as in 'enclose licon" 'enclose contact by poly'
    refused "'enclose' takes the contact, 'by'" 'enclose metal1 by poly 5'
    refused "'enclose' takes the smaller length before" 'enclose contact by poly 80\/50'
    refused "'enclose' is '0.05'; give nanometres" 'enclose contact by poly 0.05'
    refused "'enclose' is ''" 'enclose contact by poly 5\/'
    refused "'enclose' takes 'end' only after the metal" 'enclose contact by poly 5 end 90'
    refused "'space' begins with the layer that a line above" 'space poly to active 5'
    refused "'space' needs a layer here that is neither" 'space contact to metal1 5'
    refused "layer 'npc' is unknown" 'space contact on poly\&!npc to active 5'
    refused "'margin' takes fewer values" 'margin contact 40 40 nm'
}

# usage: banned LAYER REASON < LIBRARY
banned() {
    rasterize --layer "$1" --width 80 --height 170 2>notes >shown
    grep -qF "layer $1 cannot be edited: $2" notes
    fails_with 1 "layer $1 cannot be edited: $2" advgen --method random <shown
}

# usage: toy_under SED-SCRIPT
toy_under() {
    sed "$1" "$NANGATE" >changed.rules
    lib2cell -q --rules changed.rules toy.gds
}

@test "rasterize and advgen give the reason why a layer cannot be edited" {
    toy_library
    toy_under '' | banned poly "only the metal and the contacts can be; rasterize metal1 or contact"
    toy_under '/^contact-[mo]/d' | banned contact "the rules 'nangate45' lack 'contact-margin', 'contact-overhang'"
    toy_under '/^contact /d' | banned contact "only metal1 can be, and for contacts the rules 'nangate45' lack 'contact';"
    toy_under 's| [19]/0|&7|' | banned contact "no cell has active or poly for a contact to stand on"
    toy_under '/^outline/d' | banned metal1 "no cell of a class can be, such as INV_X1: it has no outline"
    toy_under '' | rasterize --layer metal1,contact,poly 2>notes >/dev/null
    [[ ! -s notes ]]
}

@test "advgen: a cell that cannot be edited is not said to lack room" {
    toy_library
    rec2json <imgs | jq -c 'if .type == "cell" and .name == "INV_X1" then .frozen = "it has slanted edges" else . end' |
        json2rec | advgen --method random 2>notes | records search 'select(.name == "INV_X1") | .stopped' >stop
    [[ $(<stop) == "cannot be edited" ]]
    grep -q 'the reasons that lib2cell gave: INV_X1$' notes
}

@test "presets: every cell of the real libraries fits, and all their logic has a class" {
    need_data
    local process cells=(sky130hd/lib/sky130_fd_sc_hd gf180/lib/gf180mcu_fd_sc_mcu7t5v0 sg13g2/lib/sg13g2_stdcell)
    local no_logic='fill|decap|tap|tie|conb|diode|antenna|endcap|hold|probe|spare|lpflow|UNNAMED'
    for process in "${cells[@]}"; do
        lib2cell -q --rules "${process%%/*}" "$DATA/$process.gds.gz" | rasterize -q --layer outline |
            advgen -q --method random --unconstrained --share 0 --report report >/dev/null
        awk -F '\t' '$3 == "" { print $1 }' report >unclassed
        [[ -s unclassed ]]
        run ! grep -vE "$no_logic" unclassed
    done
}
