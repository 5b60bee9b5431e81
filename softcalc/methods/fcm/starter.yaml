method: fcm
inputs: [1 2; 2 4; 5 7; 7 8]     # a row for each point; or a `data` file
centers: [2 2; 6 6]              # or `k: 2`, or `memberships` by cluster
m: 2
iterations: 2                    # or `tolerance: 0.01`
