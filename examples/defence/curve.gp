# Plots the small circuits of table.jq's table, whose path is in $ROWS, as a PNG file on stdout.
set terminal pngcairo size 700, 440 noenhanced font ",11"
set datafile separator tab
set border 3
set tics nomirror
set grid ytics linecolor "#dddddd" linetype 1
set xrange [-0.5 : 21]
set yrange [0 : 104]
set title "Twelve small circuits at metal3, against a retrained attacker"
set xlabel "more vias, %"
set ylabel "netlist recovered, %"
set key bottom left Left reverse
set style data linespoints

rows(methods) = sprintf("< grep -E '^small.(%s)' \"$ROWS\" | sort -t '\t' -k 4,4g -k 9,9gr", methods)
plot rows("none|random") using 4:9 linecolor "#999999" linewidth 2 pointtype 5 title "random cuts", \
    rows("none|plain") using 4:9 linecolor "#0072b2" linewidth 2 pointtype 9 title "plain lifting", \
    rows("none|disguise") using 4:9 linecolor "#d55e00" linewidth 3 pointtype 7 title "liftnets"
