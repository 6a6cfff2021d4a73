"""Cards and pictures in the browser."""
