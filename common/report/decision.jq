# Judges the runs of split.bash against the user's goal.

def is_secret_run: .secrets != null;

# The figure that the goal is about. Where nothing is cut, all is known.
def leak: if is_secret_run then .secrets.netlist_recovered else .all.ccr // 100 end;

# Of a report.
def has_secrets: .goal.of == "secrets";

# Orders defences by their strength.
def rank: if . == "none" then -2 elif . == "nets" then -1 else . end;

# The goal must hold against the nearest-source attacker too.
def is_within($goal): .leak != null and .leak <= $goal and (.secrets // .all).nearest_ccr <= $goal;

def shell_word: if test("^[A-Za-z0-9_./:=+,@%-]+$") then . else @sh end;

def with_command:
    (if .defence != "none" then .command = (.words + ["-o", "safe.def"] | map(shell_word) | join(" ")) else . end)
    | del(.words);

# A higher split leaves less to the trusted foundry, which saves more than any rerouting costs.
def price: [-.layer, .defence != "none", .cost.more_vias, .cost.more_wire];

# The rate of a few cut pins can be low while the whole netlist leaks. So a higher split counts only
# if it hides as much of the netlist as the cheapest run that meets the goal at the chosen one.
def judge($split; $goal):
    map(if .all then .leak = leak else . end)
    | (map(select(.layer == $split and is_within($goal))) | min_by(price).all.netlist_recovered) as $bar
    | map(if .all | not then .
        else .meets_goal = (is_within($goal) and (is_secret_run or .layer <= $split or .all.netlist_recovered <= $bar)) end);

# Takes an array of runs.
def decide($split; $goal):
    map(with_command) | judge($split; $goal)
    | (.[] | select(.layer == $split and .defence == "none")) as $chosen
    | map(select(.meets_goal)) as $good
    | {
        design: $chosen.all.design,
        split: $chosen.split,
        goal: {percent: $goal, of: (if $chosen.secrets then "secrets" else "cut pins" end)},
        chosen: $chosen,
        recommendation: ($good | min_by(price)),
        cheapest_at_split: ($good | map(select(.layer == $split)) | min_by(price)),
        closest: (if $good == [] then map(select(.leak and .layer <= $split)) | min_by([.leak, price]) else null end),
        layers: (map(select(.defence == "none")) | sort_by(.layer)),
        defences: (map(select(.defence != "none")) | sort_by([.layer, (.defence | rank)]))
    };
