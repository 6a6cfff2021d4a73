"""The Discord bot. Only `connection` talks to Discord; the rest turns commands into actions and tables into messages."""
