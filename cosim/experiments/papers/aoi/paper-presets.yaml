# The same with the text's own hyperparameters and state, for 100 episodes.
version: 2
scenario: z-road
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 50_000
agents:
  sac: {agent: sac, preset: paper}
  ddpg: {agent: ddpg, preset: paper}
  ppo: {agent: ppo, preset: paper}
