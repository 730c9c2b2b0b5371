# Charts as inline SVG. Names stay outside them, in HTML, where they wrap and cannot collide.
include "html";

def hundredths: . * 100 | round / 100;

def legend(entries): styled("p"; "legend"; entries | el("span"; styled("i"; .[0]; empty), .[1]));

# Takes [class, amount] pairs.
def bar:
    (map(.[1]) | add) as $whole
    | el("svg"; {class: "bar", viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": "true"};
        foreach (.[] | select(.[1] > 0)) as [$class, $amount] (0; . + $amount;
            el("rect"; {class: $class, x: (100 * (. - $amount) / $whole | hundredths), height: 1,
                width: (100 * $amount / $whole | hundredths)}; empty)));

def pins_bar: [["uncut", .uncut], ["recovered", .recovered], ["missed", .missed]] | bar;
def pins_legend: legend(["uncut", "not cut: in plain sight"], ["recovered", "cut, and recovered"], ["missed", "cut, and missed"]);

def PLOT: {left: 52, right: 744, top: 12, bottom: 232};

# Percentages against percentages. Takes a list of {class, points: [[x, y]]}; $goal is a level.
def line_chart($x_title; $goal):
    [.[].points[][0]] as $xs
    | (first((1, 2, 5, 10, 20, 50, 100) | select(8 * . >= ($xs | max))) // 1000) as $step
    | ($xs | min / $step | floor) as $first | ([($xs | max / $step | ceil), 1] | max) as $last
    | def x: PLOT.left + (PLOT.right - PLOT.left) * (. / $step - $first) / ($last - $first) | hundredths;
      def y: PLOT.bottom - (PLOT.bottom - PLOT.top) * . / 100 | hundredths;
      def level($class): el("line"; {class: $class, x1: PLOT.left, x2: PLOT.right, y1: y, y2: y}; empty);
      def caption($x; $y; $anchor): el("text"; {x: $x, y: $y, "text-anchor": $anchor}; .);
    el("svg"; {class: "chart", viewBox: "0 0 770 280", role: "img", "aria-label": "Recovered against \($x_title)"};
        (range(0; 101; 25) | level("grid"), (y as $y | "\(.)%" | caption(PLOT.left - 10; $y + 4; "end"))),
        (range($first; $last + 1) * $step + 0 | x as $x | "\(.)%" | caption($x; PLOT.bottom + 20; "middle")),
        ($x_title | caption((PLOT.left + PLOT.right) / 2; PLOT.bottom + 42; "middle")),
        ($goal | level("goal")),
        (.[] | el("g"; {class: .class};
            el("polyline"; {points: (.points | map("\(.[0] | x),\(.[1] | y)") | join(" "))}; empty),
            (.points[] | el("circle"; {cx: (.[0] | x), cy: (.[1] | y), r: 4}; empty)))));
