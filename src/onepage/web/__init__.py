"""The browser front end: pages rendered here, POSTs to act, and a WebSocket that pushes what changed."""
