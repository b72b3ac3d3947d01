# The algorithms on an equal budget, with their tuned presets.
version: 2
scenario: z-road
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 2_000_000
agents: [sac, ddpg, ppo]
policies: [centroid, stalest, pull]
