# Made for softcalc.
method: maxnet
question: Show that a Maxnet cannot choose between two equal leaders.
activations: [0.7 0.3 0.7]
epsilon: 0.25
