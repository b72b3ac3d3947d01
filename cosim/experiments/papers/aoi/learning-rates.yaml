version: 2
scenario: z-road
steps: 2_000_000
settings:
  agent.learning_rate: [0.0001, 0.001, 0.01]
agents: [sac]
