# The algorithms on an equal budget, with their tuned presets.
version: 2
scenario: z-road
steps: 6_000_000
agents: [sac, ddpg, ppo, dw-moddpg]
policies: [centroid, stalest, pull, lookahead]
