version: 2
extends: city
description: The city; the UAV is a base station for its vehicles and devices
mission: coverage
physics: realistic
