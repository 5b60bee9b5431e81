# Made for softcalc.
method: bam
question: Pair the letters T and C with two codes, and recall a letter from the code (1, -1).
inputs:
  - |
    ###
    .#.
    .#.
  - |
    ###
    #..
    ###
targets: [1 1; 1 -1]
probe_output: [1 -1]
