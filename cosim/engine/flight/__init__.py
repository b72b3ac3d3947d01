"""From actions to moves and their energy: the papers' instant flight, and the guarded one."""
