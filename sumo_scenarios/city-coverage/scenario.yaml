version: 2
extends: city
description: The city; the UAV is a base station for its vehicles and devices
pretrained: city-coverage
mission: coverage
physics: realistic
