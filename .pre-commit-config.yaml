# These use the tools in .venv, so that their versions are the ones that pyproject.toml pins.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: lint-imports
        name: lint-imports
        entry: .venv/bin/lint-imports
        language: system
        files: ^(gameframework/|pyproject\.toml$)
        pass_filenames: false
      - id: pyright
        name: pyright
        entry: .venv/bin/pyright --pythonpath .venv/bin/python
        language: system
        files: ^(gameframework|samples)/.*\.py$
