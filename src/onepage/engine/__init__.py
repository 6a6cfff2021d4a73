"""What can happen at a table, who may do it, and who may see it. Pure: no clock, file or randomness."""
