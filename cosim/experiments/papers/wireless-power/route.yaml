# Beyond the paper: a scheduler that minds distance.
version: 2
scenario: iot-field
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 960_000  # the paper's 1,600 episodes
set: {wireless_power.scheduler: route}
agents: [dw-moddpg]
policies: [max-speed, planner]
