# Judges the runs of split.bash against the user's goal.

def is_secret_run: .secrets != null;

# The figure that the goal is about. Where nothing is cut, all is known.
def leak: if is_secret_run then .secrets.netlist_recovered else .all.ccr // 100 end;

# The goal must hold against the nearest-source attacker too. The rate of a few cut pins can be low
# while the whole netlist leaks, so it counts only if no more leaks than at the chosen split.
def meets($goal; $chosen):
    .leak != null and .leak <= $goal
    and ((.secrets // .all).nearest_ccr <= $goal)
    and (is_secret_run or .layer <= $chosen.layer or .all.netlist_recovered <= $chosen.all.netlist_recovered);

def shell_word: if test("^[A-Za-z0-9_./:=+,@%-]+$") then . else @sh end;

def with_command:
    (if .defence != "none" then .command = (.words + ["-o", "safe.def"] | map(shell_word) | join(" ")) else . end)
    | del(.words);

# A higher split leaves less to the trusted foundry, which saves more than any rerouting costs.
def price: [-.layer, .defence != "none", .cost.more_vias, .cost.more_wire];

# Takes an array of runs.
def decide($split; $goal):
    (.[] | select(.layer == $split and .defence == "none")) as $chosen
    | map(with_command | if .all then .leak = leak | .meets_goal = meets($goal; $chosen) else . end)
    | map(select(.meets_goal)) as $good
    | {
        design: $chosen.all.design,
        split: $chosen.split,
        goal: {percent: $goal, of: (if $chosen.secrets then "secrets" else "cut pins" end)},
        chosen: (.[] | select(.layer == $split and .defence == "none")),
        recommendation: ($good | min_by(price)),
        cheapest_at_split: ($good | map(select(.layer == $split)) | min_by(price)),
        closest: (if $good == [] then map(select(.leak and .layer <= $split)) | min_by([.leak, price]) else null end),
        layers: (map(select(.defence == "none")) | sort_by(.layer)),
        defences: (map(select(.defence != "none")) | sort_by([.layer, (.defence | numbers) // -1]))
    };
