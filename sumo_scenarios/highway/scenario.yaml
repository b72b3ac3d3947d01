version: 2
description: 1.6 km of motorway; vehicles are faster than the UAV, and never stay
pretrained: highway
mission: aoi
duration_s: 500
area_m: [-50, -200, 1650, 200]
traffic:
  config: highway.sumocfg
  tracked: 8
  begin_s: [0, 0]
  warmup_s: 80
uav:
  start_m: [800, 0]
