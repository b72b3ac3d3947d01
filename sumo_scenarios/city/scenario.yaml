version: 2
description: A grid of streets with traffic lights, vehicles and roadside devices
pretrained: city
mission: aoi
duration_s: 500
area_m: [-50, -50, 850, 850]
traffic:
  config: city.sumocfg
  tracked: 8
  begin_s: [0, 0]
  warmup_s: 150
devices:
  count: 12
  layout: roadside
uav:
  start_m: [400, 400]
