"""The gap models' torch modules."""
