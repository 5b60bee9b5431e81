method: pso
minimize: x^2 - 4x + 7          # or maximize
positions: [-3 1 6]             # a row each; or `particles` and `bounds`
velocities: [1 0 -1]
inertia: 0.5
c1: 1
c2: 2
draws: [0.4 0.3; 0.6 0.5]       # r1 and r2 for each iteration
iterations: 2
# max_velocity: 2
