# Numbers and runs in words.

# One decimal. Only all of something is shown as 100.0.
def decimal:
    (if . > 99.9 and . < 100 then 99.9 else . end) * 10 | round
    | (if . < 0 then "−" else "" end) + (fabs | "\(. / 10 | floor).\(. % 10)");

def percent: if . == null then "–" else "\(decimal)%" end;
def growth: if . == null then "–" elif . > -0.05 then "+\(percent)" else percent end;

def count: if . < 1000 then tostring else "\(. / 1000 | floor | count),\(. % 1000 + 1000 | tostring | .[1:])" end;
def counted($noun): "\(count) \($noun)\(if . == 1 then "" else "s" end)";

def listed: if length < 2 then join("") else "\(.[:-1] | join(", ")) and \(.[-1])" end;

# Of a report.
def goal_subject: if .goal.of == "secrets" then "the secrets’ sink pins" else "the cut pins" end;

# Of a run.
def defence_name:
    if .defence == "none" then "as routed"
    elif .defence == "nets" then "secrets lifted"
    elif .command | contains(" --nets ") then "secrets, \(.defence)% budget"
    else "\(.defence)% via budget" end;

def cost_in_words:
    .cost | [{vias: .more_vias, wire: .more_wire, delay: .more_delay} | to_entries[] | select(.value)
        | "\(.value | growth) \(.key)"] | listed;
