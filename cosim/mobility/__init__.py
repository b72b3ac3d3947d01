"""Where the nodes are: live SUMO traffic, a replayed trace, static devices, or a mix."""
