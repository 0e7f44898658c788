# Each target sets up its own environment. All they need is Python 3.11 or later.
PYTHON ?= python3

.PHONY: demo test lint benchmark
.PRECIOUS: .venv-%/ready

demo: .venv-demo/ready
	.venv-demo/bin/recsys demo

test: .venv-dev/ready
	.venv-dev/bin/pytest --numprocesses auto --dist loadfile -rs

lint: .venv-dev/ready
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/python -m tests.lint_sql

benchmark: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks $(ONLY)

# The environment for the extra of the same name.
.venv-%/ready: pyproject.toml
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet --editable ".[$*]"
	touch $@
