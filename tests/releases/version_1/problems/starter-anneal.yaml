method: anneal
minimize: x^2 + 2y^2 - xy   # or maximize
start: [2, 1]
temperature: 10
cooling: 0.5          # multiplies the temperature
moves: 2              # at each temperature
candidates: [[1, 2], [1, 1], [2, -1], [0.5, 0]]
draws: [0.45, 0.62]   # only a worse move uses one; leave out to draw from the seed
# With no candidates, the moves are drawn too:
# spread: 1
# iterations: 200
# seed: 3
