"""Errors whose messages are for the user. Each names its cause and the next step."""


class MspacbotError(Exception):
    """A job or a check failed. The command line shows the message alone."""

    exit_status = 1


class InputError(MspacbotError):
    """A file, option or picture cannot be used."""

    exit_status = 2


class NoGameError(InputError):
    """A picture holds no game that can be read."""
