"""The server: listening, routes, limits and sockets."""
