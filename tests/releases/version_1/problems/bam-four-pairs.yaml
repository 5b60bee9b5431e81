# https://www.geeksforgeeks.org/bidirectional-associative-memory-bam-implementation-from-scratch/
method: bam
question: Store four bipolar pairs, and test that each input recalls its partner.
inputs: |
  1 1 1 1 1 1
  -1 -1 -1 -1 -1 -1
  1 1 -1 -1 1 1
  -1 -1 1 1 -1 -1
targets: [1 1 1; -1 -1 -1; 1 -1 1; -1 1 -1]
