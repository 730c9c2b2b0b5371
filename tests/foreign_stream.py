"""Writes a seeded stream of records that use every MessagePack form, shortest or not."""
import random
import struct
import sys

import msgpack

ODD_TEXTS = [b"", b"a", b"a", b"\0", b"\xff", b"\xed\xa0\x80", b'"}\\', b"\n\x7f", b"-0 ", b"f32",
             b"$f32", b"$msgpack", b"$other", "\ufeff\u00b5\U0001f600".encode()]
ODD_SINGLES = [0, 1, 0x80000000, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000,
               0x7F800001]
ODD_VALUES = [None, True, False, 0.1, -0.0, 5e-324, float("inf"), float("nan"), 2**53, 2**53 + 1,
              -(2**53) - 1, 2**64 - 1, -(2**63), msgpack.ExtType(5, b"four"),
              msgpack.ExtType(1, b""), b"", b"bytes"]


def header(short: int, long: int, length: int) -> bytes:
    return bytes([short | length]) if random.random() < 0.95 else struct.pack(">BH", long, length)


def text() -> bytes:
    chosen = random.choice(ODD_TEXTS)
    return header(0xA0, 0xDA, len(chosen)) + chosen


def column() -> bytes:
    singles = ODD_SINGLES + [random.getrandbits(32) for _ in range(40)]
    data = struct.pack(f"<{len(singles)}I", *singles)[: random.choice([0, 3, 36, 999, 999])]
    return bytes(msgpack.packb({random.choice(["u8", "i32", "f32", "f32"]): data}))


def value(depth: int) -> bytes:
    count = random.randrange(4) if depth < 4 else 0
    return random.choice([
        text,
        column,
        lambda: bytes(msgpack.packb(random.choice(ODD_VALUES))),
        lambda: bytes(msgpack.packb(random.randrange(-2**63, 2**63) >> random.randrange(64))),
        lambda: bytes(msgpack.packb(random.random() * 10.0 ** random.randrange(-300, 10))),
        lambda: b"\xca" + random.randbytes(4),
        lambda: struct.pack(">Bi", 0xD2, random.randrange(-200, 200)),
        lambda: header(0x90, 0xDC, count) + b"".join(value(depth + 1) for _ in range(count)),
        lambda: header(0x80, 0xDE, count) + b"".join(entry(depth + 1) for _ in range(count)),
    ])()


def entry(depth: int) -> bytes:
    return (text() if random.random() < 0.9 else value(depth)) + value(depth)


def main(seed: int, records: int) -> None:
    random.seed(seed)
    write = sys.stdout.buffer.write
    write(msgpack.packb({"magic": "fabveil", "type": "header", "version": 1, "note": "extra"}))
    for _ in range(records):
        write(header(0x80, 0xDE, 2) + b"\xa4type\xa7foreign\xa1v" + value(0))
    write(b"\x82\xa4type\xa3end\xa7records" + struct.pack(">BQ", 0xCF, records))


main(int(sys.argv[1]), int(sys.argv[2]))
