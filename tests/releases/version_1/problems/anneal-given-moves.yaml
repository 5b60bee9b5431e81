# After Rao, Engineering Optimization, 4th edition, example 13.3; the givens are recalled.
# Cooling after every move, and the last two moves, were made up for practice.
method: anneal
question: Decide each move with the random numbers given, halving the temperature every time.
minimize: 500 - 20x1 - 26x2 - 4x1x2 + 4x1^2 + 3x2^2
start: [4, 5]
temperature: 384.25
cooling: 0.5
candidates: [[1.72, 5.84], [6.76, 8.60], [2, 0], [8, 5]]
draws: [0.83, 0.5, 0.2]   # the second move is better, so it uses none
