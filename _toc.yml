format: jb-book
root: book/index
parts:
  - caption: Findings
    chapters:
      - file: notebooks/methods
      - file: book/center_embedding
      - file: book/grammar_frames
      - file: book/selectional_restrictions
      - file: book/pretens
  - caption: Notebooks
    chapters:
      - file: notebooks/center_embedding
      - file: notebooks/grammar_frames
      - file: notebooks/selectional_restrictions
      - file: notebooks/pretens
  - caption: Manual
    chapters:
      - file: book/manual/start
      - file: book/manual/stimuli
      - file: book/manual/reference
      - file: book/manual/runs
      - file: book/manual/grammar
      - file: book/manual/performance
      - file: book/references
