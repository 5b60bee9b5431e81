method: som
# The patterns: `inputs` as here, or a `data` file.
inputs: [0.9 0.1; 0.2 0.8; 0.7 0.4]
# A row for each unit (`layout: columns` reads it the other way); or `units: 3` at random.
weights: [0.6 0.3; 0.5 0.5; 0.3 0.6]
rate: 0.5
radius: 1                  # the winner's neighbors move too; with 0, only the winner
# grid: [1, 3]             # rows and columns; one line by default
# neighborhood: gaussian   # or box
# epochs: 2
# decay: 0.5               # multiplies the rate after each epoch
# radius_decay: 0.5
