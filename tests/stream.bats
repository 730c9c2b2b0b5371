#!/usr/bin/env bats
# The stream's framing, and rec2json and json2rec.
# shellcheck disable=SC2016 # the JSON keys begin with a dollar sign
load helpers

END_SIZE=19 # of an end record with a small count
HEADER='{"type":"header","magic":"fabveil","version":1}'
POINTS='{"type":"points","x":{"$i32":[1,-2]},"w":{"$f32":[0.1,null,-0]},"on":{"$u8":[255]}}'

# The given lines between a header and an end line.
framed() {
    printf '%s\n' "$HEADER" "$@" "{\"type\":\"end\",\"records\":$#}"
}

foreign() {
    /usr/bin/python3 "$ROOT/tests/foreign_stream.py" "$@"
}

# usage: refused TEXT LINE
refused() {
    fails_with 1 "json2rec: stdin:2: $1" json2rec < <(framed "$2")
}

@test "stream: text comes back as it was typed" {
    framed "$POINTS" '{"type":"t","r":2.0,"s":"µ\u0000\"}","l":[null,true,{}],"$i32":1e+30}' >text
    json2rec <text | rec2json >again
    cmp text again
}

@test "stream: foreign records and joined streams come back byte for byte, also through jq" {
    { foreign 1 3000 && foreign 2 0 && framed "$POINTS" | json2rec; } >stream
    rec2json <stream >text
    json2rec <text | cmp - stream
    jq -c . text | json2rec | cmp - stream
    jq --ascii-output . text | json2rec | cmp - stream
    (($(grep -cF '"v":{"$f32":[' text) > 50))
}

@test "stream: a record larger than the reader's buffer comes back" {
    framed "{\"type\":\"t\",\"x\":{\"\$i32\":[$(seq -s, 600000)]}}" "$POINTS" >text
    json2rec <text | rec2json >again
    cmp text again
}

@test "stream: Python's msgpack reads it" {
    framed "$POINTS" | json2rec >stream
    /usr/bin/python3 -c '
import msgpack, struct
assert list(msgpack.Unpacker(open("stream", "rb"))) == [
    {"type": "header", "magic": "fabveil", "version": 1},
    {"type": "points", "x": {"i32": struct.pack("<2i", 1, -2)},
     "w": {"f32": struct.pack("<fIf", 0.1, 0x7FC00000, -0.0)}, "on": {"u8": b"\xff"}},
    {"type": "end", "records": 1}]'
}

@test "stream: json2rec recounts what jq drops or adds" {
    framed "$POINTS" '{"type":"t"}' | jq 'select(.type != "t") | ., (select(.x) | ., .)' |
        json2rec | rec2json | cmp - <(framed "$POINTS" "$POINTS" "$POINTS")
}

@test "stream: json2rec takes CRLF, byte-order marks, blank lines and no final newline" {
    framed "$POINTS" | json2rec >clean
    { printf '\xef\xbb\xbf' && framed "$POINTS" | sed 's/$/\r\n \t\r/' | head -c -6; } >text
    cat text text | json2rec | cmp - <(cat clean clean)
}

@test "stream: a stream cut at any byte is an error" {
    framed '{"type":"t","x":{"$u8":[1]}}' | json2rec >stream
    for ((size = 1; size < $(wc -c <stream); size++)); do
        head -c $size stream >part
        fails_with 1 "cut short" rec2json <part
    done
    fails_with 1 "the stream is empty" rec2json </dev/null
}

@test "stream: a text cut at any byte is an error" {
    framed '{"type":"t"}' >text
    for ((size = 0; size < $(wc -c <text) - 1; size++)); do
        head -c $size text >part
        fails_with 1 "json2rec: stdin:" json2rec <part
    done
}

@test "stream: a failure after a whole stream reaches the next program" {
    framed "$POINTS" >text
    { json2rec <text && echo junk; } >stream
    echo junk >>text
    run -1 bash -c 'rec2json <stream | json2rec >/dev/null'
    [[ $output == *"what follows the end record is not a stream"* && ${#lines[@]} == 1 ]]
    run -1 bash -c 'json2rec <text | rec2json >/dev/null'
    [[ $output == *"stdin:4: found text"* && ${#lines[@]} == 1 ]]
}

@test "stream: damaged framing is named" {
    framed | json2rec >empty
    head -c -"$END_SIZE" empty >header
    { cat header empty; } >bad && fails_with 1 "another begins" rec2json <bad
    { cat header && printf '\xc1'; } >bad && fails_with 1 "stdin:2: the stream is dam" rec2json <bad
    { cat header && printf '\x80'; } >bad && fails_with 1 "has no type" rec2json <bad
    { head -c -1 empty && printf '\x01'; } >bad && fails_with 1 "count differs" rec2json <bad
    { head -c -1 header && printf '\x02'; } >bad && fails_with 1 "upgrade fabveil" rec2json <bad
}

@test "stream: a length or depth past the limit is refused at once" {
    framed | json2rec | head -c -"$END_SIZE" >header
    for start in '\xdd\xff\xff\xff\xff' '\xc6\x10\x00\x00\x00' "$(printf '\\x91%.0s' {1..17})"; do
        { cat header && printf '%b' "$start"; } >bad
        fails_with 1 "passes the limit" rec2json <bad
    done
    refused "this record passes the limit" '{"type":"t","v":[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]}'
}

@test "stream: the wrong kind of input is named" {
    framed >text
    json2rec <text >stream
    gzip --keep text stream
    fails_with 1 "this is not a fabveil stream" rec2json <text
    fails_with 1 "this is a gzip file" rec2json <stream.gz
    fails_with 1 "binary data" json2rec <stream
    fails_with 1 "gzip data" json2rec <text.gz
    iconv -t UTF-16 text | fails_with 1 "UTF-16" json2rec
    jq --slurp . text | fails_with 1 "found an array" json2rec
    echo "$POINTS" | fails_with 1 "must begin with its header" json2rec
}

@test "stream: json2rec names the line of a bad record" {
    refused "this record has no" '{"x":1}'
    refused "a header comes before" "$HEADER"
    refused "duplicate object key" '{"type":"t","x":1,"x":2}'
    refused "unexpected newline" '{"type":"t}'
    refused 'item 1 of a $u8' '{"type":"t","x":{"$u8":[255,256]}}'
    refused 'item 0 of a $i32' '{"type":"t","x":{"$i32":[0.5]}}'
    refused 'item 0 of a $i32' '{"type":"t","x":{"$i32":[2147483648]}}'
    refused 'item 0 of a $f32' '{"type":"t","x":{"$f32":[1e39]}}'
    refused 'item 0 of a $f32' '{"type":"t","x":{"$f32":[{"$msgpack":"01"}]}}'
    refused '$f32 must hold an array' '{"type":"t","x":{"$f32":1}}'
    refused '$msgpack must hold a string' '{"type":"t","x":{"$msgpack":"0g"}}'
    refused '$msgpack must hold exactly one' '{"type":"t","x":{"$msgpack":"0101"}}'
    refused '$msgpack must hold exactly one' '{"type":"t","x":{"$msgpack":""}}'
    fails_with 1 "stdin:4: invalid token" json2rec < <(framed '' '{"type":"t",' '"x":oops}')
}

@test "stream: a full disk is an error" {
    framed "$POINTS" >text
    json2rec <text >stream
    fails_with 1 "cannot write stdout: No space" bash -c 'json2rec <text >/dev/full'
    fails_with 1 "cannot write stdout: No space" bash -c 'rec2json <stream >/dev/full'
}

@test "stream: a closed pipe ends a program quietly" {
    framed "{\"type\":\"t\",\"x\":{\"\$i32\":[$(seq -s, 400000)]}}" >text
    json2rec <text >stream
    run -141 bash -o pipefail -c 'trap "" PIPE; json2rec <text | true'
    [[ -z $output ]]
    run -141 bash -o pipefail -c 'rec2json <stream | true'
    [[ -z $output ]]
}

@test "stream: a terminal gets no binary output, and on stdin it gets the usage" {
    framed >text
    run -2 script -qec 'json2rec <text' /dev/null </dev/null
    [[ $output == *"stdout is a terminal"* && $output != *magic* ]]
    run -2 script -qec rec2json /dev/null </dev/null
    [[ $output == *"usage: rec2json"*"stdin is a terminal"* ]]
}
