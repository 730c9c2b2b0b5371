# The rows of examples/attack/fold as one table for each split layer: a column for each setting.
def in_order(f): reduce (.[] | f) as $item ([]; if index([$item]) then . else . + [$item] end);
def tenths: . * 10 | round | "\(. / 10 | floor).\(. % 10)";
def mean: add / length;
def small: map(select(.design | test("^b1[45]") | not));

. as $all | in_order(.split)[] as $layer
| ($all | map(select(.split == $layer))) as $rows
| ($rows | in_order(.setting)) as $settings
| def line($name; f): [$name, ($settings[] as $s | $rows | map(select(.setting == $s)) | f | tenths)];
  [$layer] + $settings,
  (($rows | map(.design) | unique[]) as $design
      | line($design; map(select(.design == $design).ccr) | mean)),
  line("small-mean"; small | map(.ccr) | mean),
  line("mean"; map(.ccr) | mean),
  line("training-seconds"; unique_by(.fold) | map(.training_seconds) | add),
  line("attack-seconds"; unique_by(.fold) | map(.attack_seconds) | add)
| @tsv
