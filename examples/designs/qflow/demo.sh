# What qflow needs to know of the demo library. qflow reads this with tcsh.
set leffile=demo.lef
set libertyfile=demo.lib
set techleffile=""
set spicefile=""
set magicrc=demo.magicrc

set bufcell=BUFX2
set bufpin_in=A
set bufpin_out=Y
set fillcell=FILL
set tiehi=""
set tielo=""
set separator=""

set fanout_options="-l 200 -c 20"
set via_use="via12 via23 via34 via45 via56"
set via_stacks=1
set addspacers_options="-stripe 0.96 24.0 PG"
