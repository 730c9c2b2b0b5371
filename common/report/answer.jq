# The three sentences that open a report.
include "words";

# What a model recovers of a layout that it has learned is no lower bound.
def bounded(figure): .chosen | (if .all.trained_on_design or figure == 100 then "" else "at least " end) + (figure | percent);

def what_leaks:
    bounded(.all.netlist_recovered) as $share | "Split at \(.split), \(.design) " + (.chosen.all
    | if .netlist_recovered == null then "has no connection that can be scored."
      elif .sink_pins == 0 then "gives the foundry its whole netlist, because the split cuts no connection."
      else "gives the foundry \($share) of its netlist, including "
          + "\(.ccr | percent) of the \(.sink_pins | counted("pin")) that the split cuts off." end);

def whether_secrets_leak:
    bounded(.leak) as $share | .chosen
    | if .secrets == null then "No secrets were named, so the goal applies to all the cut pins."
      elif .leak == null then "None of the named secrets can be scored, so nothing is known of them."
      else "The named secrets \(if .meets_goal then "stay within the goal" else "leak" end): the foundry "
          + "recovers \($share) of their sink pins." end;

def recipe:
    if .defence == "none" then "to split at \(.split) as routed"
    else "to split at \(.split) and reroute \(.cost.rerouted_nets | counted("net")) (\(cost_in_words))" end;

def what_to_do:
    "the goal of at most \(.goal.percent)% of \(goal_subject)" as $goal
    | (if .defences != [] and all(.defences[]; .refusal) then ", and liftnets refused every defence" else "" end) as $refused
    | if .recommendation then .recommendation
        | "The cheapest way found to meet \($goal) is \(recipe), which leaves \(.leak | percent) of them "
          + "and \(.all.netlist_recovered | percent) of the netlist recovered."
      elif .closest then .closest
        | "Nothing that was tried meets \($goal)\($refused); the closest is \(recipe), which leaves \(.leak | percent)."
      else "Nothing that was tried meets \($goal)\($refused)." end;

def answer: [what_leaks, whether_secrets_leak, what_to_do];
