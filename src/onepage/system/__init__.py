"""The clock and the randomness that the pure layers are handed."""
