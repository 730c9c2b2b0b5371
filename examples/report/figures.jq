# The report's words and tables. Each definition takes an array of rows from layers.json.
def LOW_COVERAGE: 80;

# Only all of something is shown as 100.0.
def shown:
    if . == null then "-"
    else (if . < 100 then [., 99.9] | min else . end) * 10 | round | "\(. / 10 | floor).\(. % 10)" end;
def is_weak: .coverage != null and .coverage < LOW_COVERAGE;

# The rows, without those above the first layer that cuts nothing: they would all be alike.
def rows:
    . as $all
    | [range(length) | select(. == 0 or $all[.].sink_pins > 0 or $all[. - 1].sink_pins > 0) | $all[.]];

def headline: .[0]
    | "\(.design), split at \(.split): the foundry recovers at least \(.netlist_recovered | shown)% of the netlist.",
      "What is recovered is a lower bound: a stronger attacker gets more, so no figure here means safe.",
      (select(is_weak) | "It is a weak one here: the attack considered the true source of only \(.coverage | shown)% of the cut pins."),
      (select(.trained_on_design) | "The model was trained on this very layout, so its figures are too high."),
      (select(.unscored_sink_pins > 0)
        | "\(.unscored_sink_pins) sink pins count in no figure, as their nets are open, have no single driver or are supplies.");

def table:
    ["split", "netlist", "cut pins", "CCR", "nearest", "coverage", "wrong bits", "wrong patterns", ""],
    (rows[]
        | [.split, (.netlist_recovered | shown), .sink_pins]
            + ([.ccr, .nearest_ccr, .coverage, .hamming_distance, .output_error_rate] | map(shown))
            + [if is_weak then "weak bound" else "" end])
    | map(tostring) | join("\t");

def legend:
    "",
    "  netlist    sink pins that are not cut, or that the attack connects rightly",
    "  CCR        the same of the cut pins alone; nearest: if each just takes the nearest source",
    "  coverage   cut pins whose true source the attack considered at all",
    if .[0].patterns
    then "  wrong ...  output bits, and input patterns, that the recovered netlist gets wrong"
    else "  wrong ...  needs the cells' functions: give LIB=FILE" end,
    (select(any(is_weak))
        | "\nA weak bound has a coverage under \(LOW_COVERAGE)%: the attack did not look far enough there,",
          "and one that does may recover much more.");

# For layers.gp.
def plot_rows:
    ["split", "netlist_recovered", "ccr", "hamming_distance", "output_error_rate", "weak_netlist_recovered"],
    (rows[]
        | [.split, .netlist_recovered, .ccr, .hamming_distance, .output_error_rate,
           (if is_weak then .netlist_recovered else null end)])
    | map(. // "NaN" | tostring) | join("\t");
