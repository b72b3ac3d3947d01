"""Record, import, export and summarise traces."""
