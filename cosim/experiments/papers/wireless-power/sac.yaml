# Beyond the paper: the other paper's agent.
scenario: iot-field
agents: [sac]
policies: [max-speed]
