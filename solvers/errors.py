"""The two ways in which a call can fail."""


class InputError(ValueError):
    """The caller's input is wrong, ambiguous or past a limit. The message names the field and the cause."""


class EngineError(RuntimeError):
    """An engine's word did not survive the check against the model, so no answer is given."""
