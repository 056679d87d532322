"""The run folder, its trace and its report."""
