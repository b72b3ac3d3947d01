"""Cross settings, agents and seeds, on local processes or a Dask cluster."""
