# Chooses the runs of liftnets, which take nearly all of a report's time. It takes a larger budget to
# hide more, and a higher split to hide less, and so leaves out what would tell nothing new.
include "decision";

def BUDGETS: [0, 2, 5, 10, 20, 40];
def CURVE: [5, 20]; # always run at the chosen split
def MOST_ELSEWHERE: 20;

def runs_at($layer): .layers[], .defences[] | select(.layer == $layer);

# Of the defences in the ladder, those above the last that failed and below what the first to succeed spent.
def undecided($layer; $ladder):
    [runs_at($layer)] as $runs
    | ([$runs[] | select(.meets_goal) | (.defence | rank), (select(.defence | numbers).cost.more_vias)] | min // infinite) as $enough
    | ([$runs[] | .defence | rank | select(. < $enough)] | max) as $too_little
    | $ladder | map(select(rank > $too_little and rank < $enough));

def untried($layer; $defences): $defences - [runs_at($layer).defence];

# What the secrets alone cost, in percent of the vias; null if that is not known.
def cost_of_secrets: [runs_at(.chosen.layer) | select(.defence == "nets")][0].cost.more_vias;

# Whether a run left half of its budget, of vias and of wire, so that a larger one would buy nothing.
def is_saturated: (.defence | numbers) as $budget | .cost // empty | .more_vias < $budget / 2 and .more_wire < $budget / 4;

def ladder_at_split:
    ([runs_at(.chosen.layer) | select(is_saturated).defence] | min // infinite) as $most
    | if has_secrets | not then BUDGETS
      else (cost_of_secrets // infinite) as $cost | ["nets", (BUDGETS[] | select(. > 0 and . > $cost))] end
    | map(select(rank <= $most));

# With secrets, one more point shows what a clearly larger budget buys.
def curve:
    if has_secrets | not then CURVE
    else (cost_of_secrets // infinite) as $cost | ["nets", first(BUDGETS[] | select(. > 1.25 * $cost + 2))] end;

def at_split:
    .chosen.layer as $layer | untried($layer; curve) as $points
    | (if $points != [] then $points else undecided($layer; ladder_at_split)[-2:] end)[] | [$layer, .];

def ladder_elsewhere:
    (.cheapest_at_split.defence // "none" | rank) as $floor
    | if has_secrets then ["nets"] else BUDGETS | map(select(. > $floor and . <= MOST_ELSEWHERE)) end;

# The splits that may beat the recommendation, the likeliest first. liftnets needs two layers above one.
def rival_layers:
    (.recommendation.layer // 0) as $best
    | (if .cheapest_at_split then $best + 1 else range(.chosen.layer - 1; $best; -1) end) as $layer
    | select($layer < .layers[-1].layer) | $layer;

# The largest budget at a rival split, and beside it a smaller one at the recommended split.
def elsewhere:
    select(undecided(.chosen.layer; ladder_at_split) == [])
    | first(rival_layers as $layer | [$layer, (undecided($layer; ladder_elsewhere)[-1] // empty)] | select(length == 2)),
      ((.recommendation.layer // empty) as $layer | select($layer != .chosen.layer)
          | undecided($layer; ladder_elsewhere) | select(. != []) | [$layer, .[length / 2 | floor]]);

# Takes what `decide` gives. Returns the [layer, defence] to run next, side by side, the longest first.
def next_runs: [at_split, elsewhere] | sort_by(-(.[1] | rank));
