# Beyond the paper: the other paper's agent.
version: 2
scenario: iot-field
agents: [sac]
policies: [max-speed]
