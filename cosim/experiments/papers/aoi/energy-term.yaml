version: 2
scenario: z-road
steps: 6_000_000
settings:
  aoi.efficiency_price: [0.002, 0]
agents: [sac]
