"""Fresh updates from every node, for little energy."""
