method: rnn
inputs: [1 0; 0 1; 1 1]                   # a row for each time step
input_weights: [0.5 -0.3; 0.8 0.2]        # a row for each hidden unit
recurrent_weights: [0.1 0.4; -0.2 0.3]
bias: [0.1 -0.1]
hidden: [0 0]                             # the state before the first step
activation: tanh
# output: {weights: [1 -1], bias: 0.5, activation: logistic}
#
# An LSTM or a GRU has weights for each gate in place of those above:
# cell: gru      # lstm has the gates forget, input, candidate and output
# gates:
#   reset:
#     input_weights: [0.5 0.1; 0.2 0.4]
#     recurrent_weights: [0.1 0.2; 0.3 0.1]
#   update:
#     input_weights: [0.3 0.6; 0.8 0.1]
#     recurrent_weights: [0.4 0; 0.2 0.1]
#   candidate:
#     input_weights: [0.7 0.2; 0.2 0.5]
#     recurrent_weights: [0.6 0.3; 0.5 0.9]
#     bias: 0.1
