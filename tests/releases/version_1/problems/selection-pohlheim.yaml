# Source: Pohlheim, Evolutionary Algorithms: Overview, Methods and Operators (GEATbx), chapter 3.
method: selection
question: Pick six of the eleven strings, by six spins of a wheel and then by six pointers at once.
fitness: 2.0 1.8 1.6 1.4 1.2 1.0 0.8 0.6 0.4 0.2 0.0
count: 6
parts:
  - {kind: roulette, draws: [0.81, 0.32, 0.96, 0.01, 0.65, 0.42]}
  - {kind: universal, draws: [0.1]}   # the first pointer
