"""What can go wrong."""


class InputError(ValueError):
    """A spec, an option or a file is wrong. `field` says where, such as `problem.rows`, and `reason` what."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field = field
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}"


class BackendError(RuntimeError):
    """Node or a back end is missing, or failed while it ran."""


class AvgcaseWarning(UserWarning):
    """What to know before believing the numbers. A result also keeps these, in `warnings`."""
