"""Train agents into run folders."""
