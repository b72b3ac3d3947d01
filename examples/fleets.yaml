# cosim sweep examples/fleets.yaml: one UAV and three on the city, trained and scripted.
version: 2
scenario: city
set: {physics: paper}
settings:
  uav.count: [1, 3]
agents: [sac, dw-moddpg]
policies: [centroid, stalest, pull]
