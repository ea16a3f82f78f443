"""How a trace stops at an operation that no formula can hold."""


class CannotFollow(BaseException):
    """Not an Exception, so that the traced function's own `except` cannot turn it into a value."""

    def __init__(self, operation: str) -> None:
        super().__init__(operation)
        self.operation = operation
