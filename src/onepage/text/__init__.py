"""What people type and read: names, numbers, their limits, and refusals."""
