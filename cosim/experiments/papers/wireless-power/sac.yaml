# Beyond the paper: the other paper's agent.
version: 2
scenario: iot-field
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
steps: 960_000  # the paper's 1,600 episodes
agents: [sac]
policies: [max-speed]
