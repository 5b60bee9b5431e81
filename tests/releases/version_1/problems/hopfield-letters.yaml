# Made for softcalc.
method: hopfield
question: Store the letters T and L, and recall from a T with two wrong pixels.
inputs:
  - |
    ###
    .#.
    .#.
    .#.
  - |
    #..
    #..
    #..
    ###
probe: |
  ##.
  .#.
  .##
  .#.
update: synchronous
