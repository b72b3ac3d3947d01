version: 2
extends: city
description: The city; the UAV is an edge server for computing tasks
pretrained: city-offloading
mission: offloading
physics: realistic
