# Source: the x^2 population of Goldberg, Genetic Algorithms in Search, Optimization and Machine
# Learning.
method: schema
question: >
  How many copies of each schema does the schema theorem expect in the next generation, if every
  pair is crossed and nothing mutates?
schemata: ["1****", "*10**", "1***0"]
population: [01101, 11000, 01000, 10011]
maximize: x^2
crossover_probability: 1
mutation_probability: 0
