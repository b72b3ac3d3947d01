# Beyond the paper: a scheduler that minds distance.
scenario: iot-field
set: {wireless_power.scheduler: route}
agents: [dw-moddpg]
policies: [max-speed, planner]
