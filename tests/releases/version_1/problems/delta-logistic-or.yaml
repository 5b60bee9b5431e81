# Source: made for softcalc.
method: delta
question: Train a logistic unit on binary OR in batch mode until an epoch's error is below 0.1.
gate: OR
encoding: binary
activation: logistic
rate: 2
update: batch    # the weights change in the last row of each epoch
max_error: 0.1
