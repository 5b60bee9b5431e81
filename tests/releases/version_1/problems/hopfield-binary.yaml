# UCLA CS 161 notes, http://web.cs.ucla.edu/~rosen/161/notes/hopfield2.html
method: hopfield
question: Store two binary patterns, then recall from all ones, visiting the units as 2, 4, 3, 5, 1.
inputs: [0 1 1 0 1; 1 0 1 0 1]
probe: [1 1 1 1 1]
order: [2 4 3 5 1]
at_threshold: high   # a net of 0 turns the unit on
