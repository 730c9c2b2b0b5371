# For each setting, the mean CCR of the layouts: its mean and standard deviation over the seeds.
def mean: add / length;
def deviation: mean as $mean | map(pow(. - $mean; 2)) | add / ([length - 1, 1] | max) | sqrt;
def tenths: . * 10 | round / 10;

["setting", "layouts", "seeds", "CCR", "deviation"],
(group_by(.setting)[] | group_by(.seed) as $runs | ($runs | map(map(.ccr) | mean)) as $means
    | [.[0].setting, ($runs[0] | length), ($runs | length), ($means | mean, deviation | tenths)])
| @tsv
