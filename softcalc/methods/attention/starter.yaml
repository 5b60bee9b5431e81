method: attention
queries: [1 0; 0 2; 1 1]     # a row for each token
keys: [1 1; 0 1; 2 0]
values: [1 2; 3 0; 0 1]
scaled: true                 # divide by the square root of the key length
# mask: causal               # a token does not attend to later tokens
# heads: 2                   # each head takes an equal share of the columns
#
# In place of the three matrices, give the inputs and their projection weights:
# inputs: [1 0; 0 1; 1 1]
# query_weights: [1 0; 1 1]
# key_weights: [0 1; 1 0]
# value_weights: [2 0; 0 1]
# positional: sinusoidal
