# Dynamic against fixed weights, and against the two benchmark policies, at three radii.
version: 2
scenario: iot-field
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 960_000  # the paper's 1,600 episodes
settings:
  wireless_power.collection_radius_m: [10, 20, 30]
agents:
  dw-moddpg: {agent: dw-moddpg}
  equal: {agent: moddpg, set: {agent.weights: equal}}
  joint: {agent: moddpg, set: {agent.weights: joint}}
  dc: {agent: moddpg, set: {agent.weights: dc}}
  eh: {agent: moddpg, set: {agent.weights: eh}}
  ec: {agent: moddpg, set: {agent.weights: ec}}
policies: [max-speed, max-endurance, planner]
reference_point: {delivered_mbit: 0, harvested_uj: 0, mean_power_w: 180}
