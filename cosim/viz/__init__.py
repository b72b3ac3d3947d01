"""Pictures of flights and results: a replay page, frames, GIFs and figures."""
