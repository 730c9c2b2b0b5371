# report.html, from report.json and the pictures alone.
include "html";
include "words";
include "charts";
include "decision";

def LOW_COVERAGE: 80;
def MOST_OF_NETLIST: 80;
def MOST_MODULES: 20;

def after_run: select(.after) | .recommendation // .closest;
def after_name: after_run | "split at \(.split), \(defence_name)";
def tag: styled("span"; "tag"; .);
def net_name: code(gsub("\\\\(?<bracket>[][])"; .bracket)); # as a list of nets may spell it
def scored: .secrets // .all;

def seen_caveat:
    select(.chosen.all.trained_on_design)
    | caveat("The model was trained on this very layout, which flatters it. These figures are therefore not lower ",
        "bounds. For bounds, give ", code("--model"), " a model that has not seen the layout.");

def what_it_bounds:
    if .chosen.all.trained_on_design then " The model has seen this layout, so a foundry may recover less, or more."
    else " What is recovered is a lower bound: a stronger attack gets more." end;

# A line may break only between words, or an option would lose its dashes.
def command_line: el("pre"; code(. / " " | el("span"; .[0]), (.[1:][] | " ", el("span"; .))));

# Takes runs.
def coverage_caveat(name):
    map(select(.all and (scored.coverage // 100) < LOW_COVERAGE) | name) | select(. != [])
    | caveat("A weak bound at \(listed): for many pins the attack never considered the true source, so one that ",
        "looks further may recover more.");

def nearest_caveat(name):
    map(select(.all and scored.nearest_ccr > scored.ccr) | name) | select(. != [])
    | caveat("In runs at \(listed), simply taking the nearest source beats the model. A run meets the goal only if it does ",
        "so against both.");

def tile($title; $detail): el("div"; el("b"; .), el("span"; $title), el("small"; $detail));

def opening:
    styled("section"; "answer";
        (.answer[] | p(.)),
        (.recommendation // .closest | .command // empty | command_line),
        (.recommendation // empty | styled("p"; "aside"; code("def2gds --split \(.split)"),
            " writes the files for the two foundries.")),
        (.split as $split | select(.recommendation.split != $split) | .cheapest_at_split // empty
            | styled("p"; "aside"; "If the split must stay at \($split), ",
                if .command then "the goal costs \(cost_in_words):" else "the layout meets the goal as routed." end),
              (.command // empty | command_line))),
    styled("div"; "tiles";
        (.split as $split | .chosen.all.netlist_recovered | percent
            | tile("of the netlist recovered"; "split at \($split), as routed")),
        (goal_subject as $subject | .goal.percent as $goal | .chosen.leak | percent
            | tile("of \($subject) recovered"; "the goal is at most \($goal)%")),
        (after_name as $name | after_run | (if .meets_goal then "with the recommendation" else "at best" end) as $title
            | .leak | percent | tile($title; $name))),
    (select(has_secrets | not) | .recommendation.all.netlist_recovered | select(. > MOST_OF_NETLIST)
        | caveat("The goal counts only the cut pins, and the foundry still gets \(percent) of the netlist. To hide more, ",
            "take a larger budget or a lower split from the tables below, or name the secrets with ", code("--nets"), ".")),
    seen_caveat,
    (.recommendation // empty | scored.coverage | select(. != null and . < LOW_COVERAGE)
        | caveat("The recommendation rests on a weak bound: there the attack considered the true source of only ",
            "\(percent) of the cut pins. One that looks further may recover more.")),
    bounds("The untrusted foundry makes the cells and the metal up to the split layer (the FEOL), and guesses the ",
        "wires above (the BEOL). A sink pin is recovered if the foundry sees or guesses what drives it, and the share ",
        "of the netlist counts all sink pins. One attack was run, and a stronger one gets more, so a high figure ",
        "proves a leak and a low one never proves safety. The wiring within hard macros is not judged.");

def by_layer:
    has_secrets as $secrets | .split as $split
    | section("What leaks at each split layer";
        pins_legend,
        table("Split at", "All sink pins", ">Netlist recovered", ">Cut pins", ">Cut pins recovered", (select($secrets) | ">Secrets recovered");
            .layers | reverse[] | styled("tr"; if .split == $split then "marked" else "" end;
                td(.split, (select(.split == $split) | "chosen" | tag)),
                styled("td"; "wide"; .all | {uncut: .uncut_pins, recovered: .recovered_pins, missed: .missed_pins} | pins_bar),
                figure_td(.all.netlist_recovered | percent), figure_td(.all.sink_pins | count),
                figure_td(.all.ccr | percent), (.secrets // empty | figure_td(.netlist_recovered | percent)))),
        bounds("Each row is the layout as routed. A lower split hides more, but leaves more and finer layers to the ",
            "trusted foundry. The part in plain sight is exact.", what_it_bounds),
        (.layers | coverage_caveat(.split), nearest_caveat(.split)),
        (select(.inputs.has_liberty | not)
            | caveat("No Liberty file was given. A foundry knows the cells’ loads and functions, and may recover more.")),
        (.chosen.all.unscored_sink_pins | select(. > 0)
            | caveat("No figure counts \(counted("sink pin")) on nets that are open, are supplies or have no single driver.")),
        (.inputs.layout as $file | [.layers[].notes[] | ltrimstr("layout2frag: ") | ltrimstr("\($file): ")] | unique[]
            | caveat("Of the input: ", code(.))));

def cost_chart:
    .split as $split | .goal.percent as $goal | goal_subject as $subject
    | [.chosen, (.defences[] | select(.split == $split and .all))] | select(length > 1 and all(.leak))
    | el("figure";
        legend(["uncut", "the netlist, split at \($split)"], ["recovered", $subject], ["goal", "the goal for them"]),
        ([{class: "uncut", points: map([.cost.more_vias // 0, .all.netlist_recovered])},
          {class: "recovered", points: map([.cost.more_vias // 0, .leak])}] | line_chart("added vias"; $goal)));

def cost_row($best; $goal):
    (. == $best) as $is_best
    | styled("tr"; if $is_best then "marked" else "" end;
        td(.split), styled("td"; "name"; defence_name),
        figure_td(.cost.rerouted_nets // 0 | count), (.cost | .more_vias, .more_wire, .more_delay | figure_td(growth)),
        figure_td(.all.netlist_recovered | percent), figure_td(.leak | percent),
        styled("td"; "name"; if $is_best then "recommended" | tag elif .meets_goal then "met" elif is_within($goal) then "netlist leaks" else "not met" end));

def by_cost:
    .recommendation as $best | .goal.percent as $goal | [.defences[] | select(.all)] as $runs
    | section("What hiding costs";
        cost_chart,
        (select($runs != []) | table("Split at", "Defence", ">Nets rerouted", ">Vias", ">Wire", ">Delay", ">Netlist recovered",
                ">\(if has_secrets then "Secrets" else "Cut pins" end) recovered", "Goal";
            [.chosen, $runs[], ($best | select(.defence == "none"))] | unique_by([-.layer, (.defence | rank)])[]
            | cost_row($best; $goal)),
          bounds("Each defence is a real run of liftnets, attacked afresh. ",
            if .inputs.model then "The attacker is your model, which knows the defence only if it was trained on defended layouts. "
            else "The attacker knows the defence: it was retrained on layouts of three processes that liftnets had rerouted. "
                + "One trained on designs like yours may get more. " end,
            "A higher split counts as cheaper than any rerouting, and then fewer vias do.", what_it_bounds),
          (select(any($runs[], .layers[]; is_within($goal) and .meets_goal == false))
            | caveat("A split above \(.split) counts only if it hides as much of the netlist as meeting the goal at \(.split) does. ",
                "Few pins are cut up there, so their rate alone says little.")),
          ($runs | (group_by(.layer) | map(min_by(scored.coverage)) | coverage_caveat(.split)),
              (group_by(.layer) | map(max_by(scored | (.nearest_ccr // 0) - (.ccr // 0))) | nearest_caveat(.split))),
          caveat(if .inputs.has_liberty then "The delay is an estimate of the critical path, without coupling or hold times. "
            else "Without a Liberty file the delay is unknown, and critical nets were not spared. " end,
            "Run your own sign-off checks on the rerouted layout.")),
        (.defences | map(select(.refusal)) | group_by(.refusal)[]
            | caveat("liftnets refused \(map("\(.split) (\(defence_name))") | listed): ", code(.[0].refusal | ltrimstr("liftnets: ")))));

def by_secret:
    select(has_secrets) | (.after.secret_nets // [] | INDEX(.net)) as $after | (.after != null) as $has_after
    | section("The secrets, one by one";
        p("The sink pins of each net that the foundry recovers, now (split at \(.split))",
            (after_name | " and after (\(.))"), "."),
        pins_legend,
        styled("div"; "secrets";
            .before.secret_nets | sort_by(.net | [scan("[0-9]+|[^0-9]+") | tonumber? // .])
            | ([(length / 2 | ceil), 1] | max) as $half | (if length > 8 and all(.net | length <= 20) then .[:$half], .[$half:] else . end)
            | table("Net", ">Now", "", (select($has_after) | ">After", "");
                .[] | el("tr"; td(.net | net_name), ((., $after[.net] // empty) | figure_td("\(.exposed_pins | count) of \(.sink_pins | count)"), td(pins_bar))))),
        bounds("A pin that was missed once is not safe: with a few candidates left, a guess is often right. ",
            "Judge the secrets by their total, and a single net only if it leaks.", what_it_bounds),
        ([.chosen, after_run] | coverage_caveat("\(.split) (\(defence_name))")),
        (.chosen.secrets.unscored_sink_pins | select(. > 0)
            | caveat("Left out are \(counted("sink pin")) of named nets that are open, are supplies or have no single driver.")));

def by_module:
    (.after.modules // [] | INDEX(.["module"])) as $after | (.after != null) as $has_after
    | section("What leaks in each module";
        pins_legend,
        table("Module", ">Sink pins", ">Now", "", (select($has_after) | ">After", "");
            .before.modules[:MOST_MODULES][] | el("tr";
                td(if .["module"] == "" then "top level" else code(.["module"]) end), figure_td(.sink_pins | count),
                ((., $after[.["module"]] // empty) | figure_td(.exposed | percent), styled("td"; "half"; pins_bar)))),
        bounds("The share of each module’s sink pins that is recovered, now (split at \(.split))",
            (after_name | " and after (\(.))"),
            ". A net belongs to the module that its driver’s name shows, or else its own.",
            (.before.modules | select(length > MOST_MODULES) | " The modules that leak most pins are shown; report.json has all."),
            what_it_bounds),
        (select(.before.modules | length == 1)
            | caveat("The names show no hierarchy at this depth, so the design is one module.")));

def nets_of($role; $title; $most):
    (.before.roles[] | select(.role == $role)) as $all
    | styled("div"; "nets";
        el("h3"; $title, el("small"; $all | "\(.nets | counted("net")), \(.exposed | percent) of their sink pins recovered")),
        table("Net", "Driver", ">Not cut", ">Recovered", ">Missed";
            limit($most; .before.exposed_nets[] | select(.role == $role))
            | el("tr"; td(.net | net_name), td(.driver | net_name), ((.uncut, .recovered, .missed) | figure_td(count)))));

def by_net:
    section("The nets most worth hiding";
        nets_of("signal"; "Signals"; 10),
        bounds("Ranked by the sink pins that the foundry knows at \(.split). Only you know which of them matter: list ",
            "those in a file, and give it as ", code("--nets"), ". Clock and buffer trees are kept apart: they tell little about ",
            "the logic, and liftnets leaves clocks alone.", what_it_bounds),
        nets_of("buffer"; "Buffer and inverter trees"; 5), nets_of("clock"; "Clock trees"; 5));

def die($picture; $title):
    el("figure"; el("h3"; $title), el("img"; {src: "data:image/png;base64,\($picture)", alt: "The die, \($title)"}; empty));

def by_place($pictures):
    section("Where on the die";
        die($pictures.before; "Now: split at \(.split), as routed"),
        (after_name as $name | die($pictures.after; "After: \($name)")),
        bounds("Each line joins a cut sink to its true source: on the left those that the attack recovered, on the right ",
            "those that it missed. Connections that the split does not cut are known too, and are not drawn.",
            what_it_bounds));

def ATTACKERS: {
    targeted: "A network trained on the stock cells",
    unseen: "A smaller network trained on them",
    template: "Template matching against them",
    retrained: "A network trained on the hardened cells"
};

def HARDENING: {grow: "added metal", twin: "twins", redraw: "twins and redrawn cells"};

def by_attacker:
    .gates // empty
    | section("What a reverse engineer reads from \(.layer)";
        p("A photograph of the finished chip shows each cell. Of the design’s ",
            (.attackers[0].stock.images | counted("gate")), ", the best of these attackers names ",
            el("b"; [.attackers[].stock.accuracy] | max | percent), " correctly, and ",
            el("b"; [.attackers[].hardened.accuracy] | max | percent), " once the cells are hardened with ",
            HARDENING[.method], " (", code("advgen --method \(.method)"), ")."),
        legend(["recovered", "named correctly"], ["missed", "misnamed"]),
        table("Attacker", ">Stock", "", ">Hardened", "";
            .attackers[] | el("tr"; td(ATTACKERS[.attacker]),
                ((.stock, .hardened).accuracy | figure_td(percent),
                    styled("td"; "half"; select(.) | [["recovered", .], ["missed", 100 - .]] | bar)))),
        bounds("The images are simulated, one for each instance as it is placed and wired. Cells of no known class ",
            "are not counted. Each figure is a lower bound for its kind of attacker, who sees this layer alone."),
        caveat("Judge the hardening by the highest figure: an attacker who can label some of your cells is in the last row.",
            (select(.method != "twin") | " The cells were hardened against the very network of the first row.")),
        (select(.method == "grow")
            | caveat("Added metal can short the present wiring, so route again or use swapcells. To see what twins hide ",
                "from every recogniser, give ", code("--method twin"), ".")));

def page($style; $pictures):
    "<!DOCTYPE html>\n<html lang=\"en\">",
    ([el("meta"; {charset: "utf-8"}; empty),
      el("meta"; {name: "viewport", content: "width=device-width, initial-scale=1"}; empty),
      el("meta"; {"http-equiv": "Content-Security-Policy", content: "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}; empty),
      el("title"; "\(.design): what the split leaks")] | markup),
    "<style>\n\($style)</style>\n",
    (el("body";
        el("header"; el("h1"; "What a foundry learns of \(.design)"), p(code(.inputs.layout))),
        opening, by_layer, by_cost, by_secret, by_module, by_net, by_place($pictures), by_attacker,
        el("footer"; "Made by fabveil \(.version). Every figure is also in report.json. ",
            "This page shows what the BEOL hides, so keep it from the foundry.")) | markup),
    "</html>\n";
