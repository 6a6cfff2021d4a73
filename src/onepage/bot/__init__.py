"""The Discord bot. Only `connection` talks to Discord; the rest reads commands and draws messages."""
