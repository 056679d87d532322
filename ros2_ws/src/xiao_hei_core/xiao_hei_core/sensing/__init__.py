"""What the sensors give, in one set of units and frames."""
