# The rows of examples/attack/held-out as a table of means at the usual split, and then the layouts
# on which the model is clearly below a baseline.
def tenths: . * 10 | round / 10;
def mean(f): map(f) | add / length | tenths;
def line($name): [$name, length, mean(.ccr), mean(.flow_ccr), mean(.nearest_ccr), mean(.coverage),
    mean(.calibration_error)];
def baseline: [.flow_ccr, .nearest_ccr] | max;
def allowance: [2, (baseline * (100 - baseline) / .sink_pins | sqrt)] | max;

map(select(.sink_pins > 400)) as $large
| ($large | map(select(.ccr < baseline - allowance))) as $behind
| map(select(.step == 0 and .sink_pins >= 50))
| ["layouts", "count", "CCR", "flow", "nearest", "coverage", "calibration-error"],
  (group_by(.group)[] | line(.[0].group)),
  (map(select(.group != "macros")) | line("all-blocks")),
  ["behind-a-baseline", "\($behind | length)/\($large | length)"],
  ($behind[] | ["\(.design):\(.split)", 1, (.ccr, .flow_ccr, .nearest_ccr | tenths)])
| @tsv
