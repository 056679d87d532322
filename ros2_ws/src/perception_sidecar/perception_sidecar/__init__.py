"""Open-vocabulary detectors behind HTTP, and their client."""
