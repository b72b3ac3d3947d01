version: 2
description: 100 devices in a field; the UAV collects their data and charges them
pretrained: iot-field
mission: wireless-power
physics: paper
duration_s: 600
area_m: [0, 0, 400, 400]
devices:
  count: 100
uav:
  start_area_m: [100, 100, 300, 300]
