# The same with the text's own hyperparameters and state, for 100 episodes.
version: 2
scenario: z-road
steps: 50_000
agents:
  sac: {agent: sac, preset: paper}
  ddpg: {agent: ddpg, preset: paper}
  ppo: {agent: ppo, preset: paper}
