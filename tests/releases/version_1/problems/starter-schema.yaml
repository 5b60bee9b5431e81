method: schema
schemata: ["1****", "*01**", "1***1"]   # in quotes; * matches any gene
# The rest is for the schema theorem; order and defining length need none of it.
population: [01011, 11001, 00110, 10100]
maximize: x^2
crossover_probability: 0.8
mutation_probability: 0.01
