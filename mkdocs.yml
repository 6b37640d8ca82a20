site_name: gameframework
site_description: Typed state machines for Python games.
use_directory_urls: false  # so that the built pages also open straight from disk

theme:
  name: material
  font: false  # web fonts would be fetched from another site
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey

nav:
  - Overview: index.md
  - A pygame game: pygame-game.md
  - Tutorial: tutorial.md
  - Recipes: recipes.md
  - Samples: samples.md
  - Guides:
      - hooks.md
      - transitions.md
      - nesting.md
      - interruptions.md
      - time.md
      - saving.md
      - checkpoints.md
      - batches.md
      - engines.md
      - debugging.md
      - reloading.md
  - Coming from:
      - A hand-written machine: from-hand-written.md
      - The transitions library: from-transitions.md
      - C# GameFramework: from-csharp.md
  - API reference:
      - reference/core.md
      - reference/batch.md
      - reference/saving.md
      - reference/engines.md
      - reference/diagram.md
      - reference/testing.md
      - reference/inspector.md
      - reference/reloading.md
  - About:
      - glossary.md
      - limits.md
      - performance.md
      - architecture.md

# Under --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - meta
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            annotations_path: source
            docstring_options:
              warn_missing_types: false  # the keys of **options have no annotation of their own
            filters: ["!^_", "^__(contains|delitem|getitem|iter|len|setitem)__$"]
            group_by_category: false
            inherited_members: [__getitem__, blackboard, current_state_time, next_frame, send]
            members_order: [__all__, source]
            merge_init_into_class: true
            overloads_only: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true
            line_length: 80
