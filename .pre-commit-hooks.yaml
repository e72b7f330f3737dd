# `language: system` runs the rocsmith on PATH. pre-commit's Rust support cannot build a workspace.
- id: rocsmith-check
  name: rocsmith check
  description: Check configs and schemas, and that the files generated from them are up to date.
  entry: rocsmith check
  language: system
  pass_filenames: false
  always_run: true
