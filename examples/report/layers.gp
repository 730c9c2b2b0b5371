# Plots layers.tsv, whose path is in $ROWS, as a PNG file on stdout.
rows = system('printf %s "$ROWS"')
set terminal pngcairo size 1100, 480 noenhanced font ",11"
set datafile separator tab
set datafile columnheaders
stats rows using 0 nooutput
set multiplot layout 1, 2
set border 3
set tics nomirror
set grid ytics linecolor "#dddddd" linetype 1
set xrange [-0.3 : STATS_records - 0.7]
set yrange [0 : 104]
set xlabel "highest layer that the foundry gets"
set ylabel "%"
set bmargin 8
set key at graph 0, -0.19 top left Left reverse
set style data linespoints

# A column without a figure gets no entry in the key.
has(name) = system(sprintf('cut -f%d "$ROWS" | grep -c "^[0-9]"', name)) + 0
entry(name, text) = has(name) ? text : ""

set title "What the foundry recovers, at least"
plot rows using 0:2:xtic(1) linecolor "#d55e00" linewidth 3 pointtype 7 title "netlist", \
    "" using 0:3 linecolor "#0072b2" linewidth 2 pointtype 5 title "cut pins (CCR)", \
    "" using 0:6 with points linecolor "#444444" pointtype 6 pointsize 2.8 \
        title entry(6, "low coverage: a weak bound")

set title has(4) ? "What the recovered netlist gets wrong" : "Output errors need a Liberty file"
plot rows using 0:5:xtic(1) linecolor "#009e73" linewidth 2 pointtype 9 title "patterns with a wrong output", \
    "" using 0:4 linecolor "#cc79a7" linewidth 2 pointtype 13 title "output bits (Hamming distance)", \
    -1 notitle
