"""The ways in which the product says no. Every message is written for a player to read."""


class Refusal(ValueError):
    """What was asked cannot be done, and nothing has changed. The message names the cause and what to do."""


class Unknown(Refusal):
    """A name matches nothing."""


class Ambiguous(Refusal):
    """A name matches several things."""


class Forbidden(Refusal):
    """This seat may not do that."""


class StorageError(Refusal):
    """The data file cannot be read or written."""
