version: 2
description: Five vehicles drive a Z-shaped road; the UAV keeps their data fresh
pretrained: z-road
mission: aoi
physics: paper
duration_s: 500  # about when the last of the five arrives
area_m: [-1100, -600, 1100, 600]
traffic:
  config: z-road.sumocfg
  tracked: 5
  refill: false  # the first five on the road, and nobody after them
  begin_s: [0, 0]
  warmup_s: 1  # puts the first vehicle on the road
uav:
  start_m: [-1000, 500]
  destination_m: [1000, -500]
  max_speed_mps: 30
  battery_j: 90000
