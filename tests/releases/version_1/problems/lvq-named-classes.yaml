# Made for softcalc.
method: lvq
question: Train three units on fruit measured by width and height, then classify (6, 9).
inputs: [7 7; 6 8; 8 7; 5 9]
targets: [apple, pear, apple, pear]
weights: [7 8; 4 9; 9 6]
classes: [apple, pear, apple]
rate: 0.5
decay: 0.5
epochs: 2
test: [6 9]
