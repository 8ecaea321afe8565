"""The package's exceptions. Tracebacks show them under their public names."""


class InvalidKey(ValueError):
    """A key, seed, ciphertext or key file was refused. The message says why."""

    __module__ = "foreshore"


class InvalidPassword(InvalidKey):
    """The key file is encrypted, and the password is missing or wrong."""

    __module__ = "foreshore"


class UnknownSet(ValueError):
    """No parameter set has this name. The message gives the nearest names."""

    __module__ = "foreshore"


class InvalidMessage(ValueError):
    """An encrypted message is damaged, or is not from this sender to this key."""

    __module__ = "foreshore"
