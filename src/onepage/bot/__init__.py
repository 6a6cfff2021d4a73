"""The Discord bot. Only `client`, `feed` and `responder` talk to Discord; the rest turn tables into messages."""
