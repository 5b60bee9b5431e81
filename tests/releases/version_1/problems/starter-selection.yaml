method: selection
fitness: [12, 30, 6, 24, 8]
kind: roulette       # or rank, tournament, universal, expected-count, best
draws: [0.63, 0.11, 0.94, 0.37, 0.55]   # one for each place; left out, they come from `seed`
# count: 3           # the places to fill; by default one for each string
# contests: [[1, 2], [3, 5], [4, 2]]    # for a tournament, in place of draws
