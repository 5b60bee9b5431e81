method: separable
# Two classes: `inputs` and `targets` as here, or a `gate`, or a `data` file.
inputs: [0 0; 0 1; 1 0; 1 1]
targets: [0 0 0 1]
# bias: none   # ask for a line through the origin
