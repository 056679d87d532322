"""Many jobs, here or on a Dask cluster, into one folder from which they resume."""
