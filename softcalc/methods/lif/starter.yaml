method: lif
decay: 0.8
current: 0.4           # or a list; or `weights` with spike trains as `inputs`
threshold: 1
iterations: 8
# reset: subtract      # zero by default; or a number
# For the circuit, replace decay and iterations by tau, resistance and rest.
