"""Errors whose message is all that a user needs to see."""


class InputError(ValueError):
    """A mistake in a file, a setting or a model name. The message names the cause and the fix."""


class MissingDataError(InputError):
    """A published data set is neither in the cache nor to be had from its host or a mirror."""
