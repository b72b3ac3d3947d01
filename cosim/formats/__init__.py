"""Readers and writers of traces, tables, road networks, buildings and stored flights."""
