# Source: the Hebb net of the course slides, trained on XOR.
method: hebb
question: Train a Hebb net on bipolar XOR, starting from zero. Does the finished net compute XOR?
# The four changes cancel, so the net ends where it began.
gate: XOR
encoding: bipolar
