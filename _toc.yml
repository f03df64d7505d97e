format: jb-book
root: book/index
parts:
  - caption: Background
    chapters:
      - file: notebooks/methods
  - caption: Five studies, re-tested
    chapters:
      - file: book/center_embedding
      - file: book/grammar_frames
      - file: book/selectional_restrictions
      - file: book/pretens
      - file: book/trip
  - caption: Beyond them
    chapters:
      - file: book/syntaxgym
        sections:
          - file: book/syntaxgym_suites
      - file: book/blimp
      - file: book/reading_times
  - caption: Conclusions
    chapters:
      - file: book/conclusions
  - caption: Notebooks
    chapters:
      - file: notebooks/center_embedding
      - file: notebooks/grammar_frames
      - file: notebooks/selectional_restrictions
      - file: notebooks/pretens
      - file: notebooks/trip
      - file: notebooks/syntaxgym
      - file: notebooks/blimp
      - file: notebooks/reading_times
  - caption: Manual
    chapters:
      - file: book/manual/start
      - file: book/manual/stimuli
      - file: book/manual/reference
      - file: book/manual/runs
      - file: book/manual/grammar
      - file: book/manual/publishing
      - file: book/manual/performance
  - caption: Appendix
    chapters:
      - file: book/provenance
      - file: book/glossary
      - file: book/references
