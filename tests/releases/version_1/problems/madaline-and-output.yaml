# Made for softcalc.
method: madaline
question: Work one epoch of XNOR for a Madaline whose output unit is an AND.
gate: XNOR
weights: [0.2 -0.3; -0.1 0.4]
bias: [0.2 0.1]
# Under an AND, a target of 1 trains every unit that is off, and -1 only the one nearest 0.
output: {weights: [0.5 0.5], bias: -0.5}
rate: 0.5
epochs: 1
