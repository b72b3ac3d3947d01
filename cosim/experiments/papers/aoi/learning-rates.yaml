version: 2
scenario: z-road
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 1_000_000
settings:
  agent.learning_rate: [0.0001, 0.001, 0.01]
agents: [sac]
