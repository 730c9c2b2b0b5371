# The rows of examples/defence/experiment as a table of means, with a line for each experiment.
def mean(f): map(f // 0) | add / length * 10 | round / 10;

["circuits", "method", "goal", "more_vias", "more_wire", "more_delay", "cut_pins", "ccr", "netlist"],
(group_by([.circuits, (.setting | split("-") | .[2] |= tonumber)])[]
    | (.[0].setting | split("-")) as [$method, $goal, $percent]
    | [.[0].circuits, $method, "\($goal) \($percent)", mean(.more_vias), mean(.more_wire),
       mean(.more_delay), mean(.sink_pins), mean(.ccr), mean(.netlist_recovered)])
| @tsv
