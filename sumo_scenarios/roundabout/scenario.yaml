version: 2
description: Four 600 m roads meet at a roundabout
pretrained: roundabout
mission: aoi
duration_s: 500
area_m: [-650, -650, 650, 650]
traffic:
  config: roundabout.sumocfg
  tracked: 6
  begin_s: [0, 0]
  warmup_s: 100
uav:
  start_m: [0, 0]
