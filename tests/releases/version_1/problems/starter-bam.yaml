method: bam
# The pairs to store: 0/1, ±1, or pixel grids of # and . as text blocks.
inputs: [1 -1 1 -1 1; 1 1 -1 -1 -1]
targets: [1 -1 1; 1 1 -1]
probe: [1 -1 1 -1 -1]     # 0 is an unknown entry; without a probe, each input is tried
# probe_output: [1 1 0]   # recall from the other side
# passes: 1               # one pass forward only: hetero-association
