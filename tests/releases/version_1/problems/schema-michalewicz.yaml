# Source: Michalewicz, Genetic Algorithms + Data Structures = Evolution Programs, chapter 3.
method: schema
question: Find the order and the defining length of each schema.
schemata: ["***001*110", "****00**0*", "11101**001"]
