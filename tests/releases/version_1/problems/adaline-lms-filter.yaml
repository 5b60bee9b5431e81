# Source: made for softcalc. The desired signal is d(n) = 0.5 u(n) - 0.3 u(n-1).
method: adaline
question: >
  A two-tap LMS filter is to copy an unknown system. The signal u is 1, 2, -1, 0, 1, -2, 1, 1, and 0
  before that. Adapt the taps over these samples, then filter the inputs u(n) = 2, u(n-1) = 1.
# Each row is the delay line: u(n), then u(n-1). Real targets make the Adaline a filter.
inputs: [1 0; 2 1; -1 2; 0 -1; 1 0; -2 1; 1 -2; 1 1]
targets: [0.5 0.7 -1.1 0.3 0.5 -1.3 1.1 0.2]
bias: none
rate: 0.1
test: [2 1]
