"""All that talks to Discord, through discord.py."""
