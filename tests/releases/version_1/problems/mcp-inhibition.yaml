# Made for softcalc.
method: mcp
question: Show that a unit with threshold 1, whose second input is inhibitory, gives x1 AND NOT x2.
gate: ANDNOT
inhibitory: [2]
threshold: 1
