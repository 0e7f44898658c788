"""How a job reports while it works."""


class Progress:
    """Says nothing. The command line shows both kinds of report on stderr."""

    def step(self, name: str, done: int, total: int) -> None:
        """The step `name` is starting."""

    def note(self, text: str) -> None:
        """Something that the user should know about this job's result."""
