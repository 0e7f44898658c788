"""A job's statements, as a script to read or run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from recsys.engines.translate import creation, work_name
from recsys.errors import InputError
from recsys.output import replacing
from recsys.script.layout import commented, reindented, split_header, terminated
from recsys.steps import Statement

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Entry:
    position: int
    statement: Statement
    stored: str | None = None
    """The SQL name of the step's published table, if it has one."""
    plan: str = ""

    @property
    def purpose(self) -> str:
        """The first sentence of the step's header."""
        if self.statement.kind == "python":
            return " ".join(self.statement.sql.splitlines()[1:])
        words = split_header(self.statement.sql)[0].replace("--", " ").split()
        return " ".join(words).split(". ")[0].removesuffix(".") + "." * bool(words)


@dataclass(frozen=True)
class Script:
    """Steps in the order that they run. `str(script)` is the SQL."""

    label: str
    """Says whether the statements were executed, or only would be."""
    dialect: str
    entries: list[Entry]
    setup: tuple[str, ...] = ()
    """What a new connection needs before it can run the steps."""

    def __str__(self) -> str:
        return "\n".join(text for _, text in self._parts())

    def write(self, directory: str | Path) -> list[Path]:
        """Writes a numbered file for each step."""
        files = {Path(directory, name): text for name, text in self._parts()}
        for stale in sorted(set(Path(directory).glob("[0-9][0-9][0-9]_*.sql")) - files.keys()):
            raise InputError(
                f"{stale} belongs to another script. Empty {directory}, or choose another --out."
            )
        try:
            Path(directory).mkdir(parents=True, exist_ok=True)
            for path, text in files.items():
                with replacing(path) as partial:
                    partial.write_text(text, encoding="utf-8", newline="")
        except OSError as error:
            raise InputError(f"Cannot write to the directory {directory}: {error}") from None
        return list(files)

    def mermaid(self) -> str:
        """The steps as a flowchart: tables are boxes, views rounded and Python's hexagons."""
        shapes = {"table": '["{}"]', "view": '("{}")', "python": '{{{{"Python: {}"}}}}'}
        statements = (entry.statement for entry in self.entries)
        steps = {step.table_name: step for step in statements if step.kind in shapes}
        edges = [(source, name) for name, step in steps.items() for source in step.reads]
        outside = dict.fromkeys(source for source, _ in edges if source not in steps)
        # The prefix keeps a step's name from being one of Mermaid's keywords.
        lines = [
            *(f't_{name}[("{name}")]' for name in outside),
            *(f"t_{name}{shapes[step.kind].format(name)}" for name, step in steps.items()),
            *(f"t_{source} --> t_{name}" for source, name in edges),
        ]
        return "\n    ".join(["flowchart TD", f"%% {self.label.splitlines()[0]}", *lines]) + "\n"

    def table(self) -> "pa.Table":
        """A row for each step."""
        import pyarrow as pa

        return pa.Table.from_pylist(
            [
                {
                    "position": entry.position,
                    "step": entry.statement.table_name,
                    "kind": entry.statement.kind,
                    "rows": entry.statement.rows,
                    "seconds": entry.statement.seconds or None,
                    "reads": " ".join(entry.statement.reads),
                    "purpose": entry.purpose,
                }
                for entry in self.entries
            ]
        )

    def _parts(self) -> Iterator[tuple[str, str]]:
        yield "000_setup.sql", commented(self.label) + "".join(map(terminated, self.setup))
        made: set[str] = set()
        for entry in self.entries:
            table = entry.statement.table_name
            text = commented(_heading(entry)) + self._sql(entry, again=table in made)
            yield f"{entry.position:03}_{table}.sql", text + commented(entry.plan)
            made.add(table)

    def _sql(self, entry: Entry, again: bool) -> str:
        statement = entry.statement
        if statement.kind == "python":
            function, _, summary = statement.sql.partition("\n")
            header = commented(
                f"{summary}\nPython ({function}) reads {', '.join(statement.reads) or 'nothing'}"
                f" and writes {statement.table_name}."
            )
            if not entry.stored:
                return header + commented(
                    "Its result was not stored, so its readers cannot be run."
                )
            header += commented("Its stored result stands in for it here.")
            select = f"select * from {entry.stored}"
            sql = creation(statement.table_name, select, self.dialect, view=False)
        elif self.dialect == "duckdb":
            header, sql = split_header(statement.sql)
            sql = reindented(sql)
        else:
            header, sql = "", statement.sql
        if (
            again and statement.kind != "command"
        ):  # a job drops a table after its last reader, and may need it once more
            kind = "view" if statement.kind == "view" or self.dialect == "spark" else "table"
            header += terminated(f"drop {kind} {work_name(statement.table_name, self.dialect)}")
        return header + terminated(sql)


def _heading(entry: Entry) -> str:
    statement = entry.statement
    facts = {"view": ["a view"], "python": ["PYTHON"]}.get(statement.kind, [])
    if statement.rows is not None:
        rows = f"{statement.rows:,} row{'s' * (statement.rows != 1)}"
        facts.append(f"{rows} in {statement.seconds:.2f} s")
    return (
        f"==== {entry.position}. {statement.table_name}{': ' * bool(facts)}{', '.join(facts)} ===="
    )
