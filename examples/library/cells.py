"""The cells of the demo library, each as a picture of its metal1, seen from above.

A letter is a square of metal1 on a grid, and equal letters side by side are one wire. A capital
has a contact under it. The upper four lines lie over the PMOS and the lower four over the NMOS,
where a contact lands on diffusion. A contact between them lands on poly, and makes its column the
gate of one transistor of each kind. The letters v and g go on to the rails of vdd and gnd.
"""
from dataclasses import dataclass, replace

PIN_NAMES = {"a": "A", "b": "B", "c": "C", "d": "D", "k": "CLK", "y": "Y", "q": "Q",
             "v": "vdd", "g": "gnd"}


@dataclass(frozen=True)
class Cell:
    name: str
    function: str  # of the output, as Liberty writes it
    picture: str
    drive: float = 1  # relative to one transistor: 2 for two in parallel, 1/2 for two in series
    stages: int = 1  # from an input to the output
    sense: str = "negative_unate"

    def dual(self, name: str, function: str) -> "Cell":
        """The cell with PMOS and NMOS exchanged, which keeps its width and its gates."""
        upside_down = "\n".join(reversed(self.picture.split()))
        picture = upside_down.translate(str.maketrans("vVgG", "gGvV"))
        return replace(self, name=name, function=function, picture=picture)


INVX1 = Cell("INVX1", "!A", """
    V..
    V..
    ..Y
    ..y
    ..y
    a.y
    a.y
    aAy
    a.y
    a.y
    ..y
    ..y
    ..Y
    G..
    G..""")

INVX2 = Cell("INVX2", "!A", drive=2, picture="""
    V...V
    V...V
    ..Y..
    ..yyy
    ....y
    a...y
    a...y
    aAaAy
    a...y
    a...y
    ....y
    ..yyy
    ..Y..
    G...G
    G...G""")

BUF = Cell("BUFX2", "A", drive=2, stages=2, sense="positive_unate", picture="""
    ..V...V
    ..V...V
    N...Y..
    nnn.yyy
    ..n...y
    a.n...y
    a.n...y
    aAnNnNy
    a.n...y
    a.n...y
    ..n...y
    nnn.yyy
    N...Y..
    ..G...G
    ..G...G""")

NAND2 = Cell("NAND2X1", "!(A&B)", drive=1 / 2, picture="""
    V...V
    V...V
    ..Y..
    ..y..
    ..y..
    a.y.b
    a.y.b
    aAyBb
    a.y.b
    a.y.b
    ..y..
    ..yyy
    ....Y
    G....
    G....""")

NAND3 = Cell("NAND3X1", "!(A&B&C)", drive=1 / 3, picture="""
    V...V..
    V...V..
    ..Y...Y
    ..yyyyy
    ......y
    a.b.c.y
    a.b.c.y
    aAbBcCy
    a.b.c.y
    a.b.c.y
    ......y
    ......y
    ......Y
    G......
    G......""")

AND2 = Cell("AND2X1", "A&B", stages=2, sense="positive_unate", picture="""
    V...V..
    V...V..
    ..N...Y
    ..nnn.y
    ....n.y
    a.b.n.y
    a.b.n.y
    aAbBnNy
    a.b.n.y
    a.b.n.y
    ....n.y
    nnnnn.y
    N.....Y
    ....G..
    ....G..""")

AOI21 = Cell("AOI21X1", "!((A&B)|C)", drive=1 / 2, picture="""
    ..V....
    N.V.N..
    nnnnn.Y
    ......y
    ......y
    a.b.c.y
    a.b.c.y
    aAbBcCy
    a.b.c.y
    a.b.c.y
    ......y
    ....yyy
    ....Y..
    G.....G
    G.....G""")

# A NOR2 that drives n, and an AOI21.
XOR2 = Cell("XOR2X1", "A^B", drive=1 / 2, stages=2, sense="non_unate", picture="""
    ....V...V....
    ....V.M.V.M..
    N.....mmmmm.Y
    n...........y
    n...........y
    n..BbbbB....y
    n...........y
    nAaaaaaaaA..y
    n...........y
    nnnnnnnnnnnNy
    ..n.........y
    ..n.......yyy
    ..N.......Y..
    G...G.G.....G
    G...G.G.....G""")

# An inverter drives e. The master latch is two cross-coupled OAI21 (m and n) and the slave two
# AOI21 (s and t), so that one phase of the clock serves both. A last inverter drives the output.
# The clock keeps to tracks where there is room beside it: qrouter would cross a pin between two.
DFF = Cell("DFFX1", "IQ", stages=3, sense="non_unate", picture="""
    ..V.V.....V.V.....V...V.........V...V..
    ....kkkkkkkkkkkkkk..UuuuU.....WwwwW....
    E...k...mmmmmmmmmk..kkkkkkkkkkkkk.....Q
    e...k...M.....N.mk..k...ssS.Ttt.k.....q
    e...k...m.....n.mKkkkK..s.s...t.kK....q
    e.kkkK..m.....n.mmmmmmmMs.sssSt.......q
    e.......mNnnnnn.........s.....t.......q
    eDdddddDm.....nnnnnn....s.....tttttttTq
    e.......m.....n....n....sTttttt.......q
    e.......m.mmmMnE...n....s.....tN......q
    e.......m.m...ne...n....s.....tn......q
    e.......mmM.Nnne...n....S.....Tn......q
    Eeeeeeeeeeeeeeee...nnnnnnnnnnnnn......Q
    ....XxxxX.....ZzzzZ....................
    ..G...G.........G...G.....G.G.....G.G..""")

# Without a gate, the contacts tie the wells to the rails.
FILL = Cell("FILL", "", "V . . . . . . . . . . . . . G")

CELLS = [
    INVX1, INVX2, BUF,
    NAND2, NAND2.dual("NOR2X1", "!(A|B)"),
    NAND3, NAND3.dual("NOR3X1", "!(A|B|C)"),
    AND2, AND2.dual("OR2X1", "A|B"),
    AOI21, AOI21.dual("OAI21X1", "!((A|B)&C)"),
    XOR2, XOR2.dual("XNOR2X1", "!(A^B)"),
    DFF, FILL,
]
