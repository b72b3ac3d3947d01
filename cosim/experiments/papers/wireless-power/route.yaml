# Beyond the paper: a scheduler that minds distance.
version: 2
scenario: iot-field
set: {wireless_power.scheduler: route}
agents: [dw-moddpg]
policies: [max-speed, planner]
