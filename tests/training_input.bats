#!/usr/bin/env bats
# What nntrain refuses, because the model would not be the one that was asked for.
load helpers
load cell_helpers

@test "nntrain: images need every part of a sharded stream, once" {
    toy_library
    for part in 1 2; do
        recshard --part $part --of 2 <imgs | morph --copies 2 >part$part
    done
    fails_with 1 "part 2 of 2 is missing" nntrain --arch template <part1
    cat part1 part2 part2 | fails_with 1 "part 2 of 2 is given twice" nntrain --arch template
    cat part1 part2 | nntrain -q --arch template -o all.model
    recshard --name 'N*' <imgs | nntrain -q --arch template --validate 0 -o chosen.model
}

@test "nntrain: a seed is refused where nothing is random" {
    toy_library
    fails_with 2 "--seed" nntrain --arch template --validate 0 --seed 2 <imgs
    morph --copies 5 <imgs | nntrain -q --arch template --seed 2 -o held-out.model
}
