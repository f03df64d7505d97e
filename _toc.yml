format: jb-book
root: book/index
parts:
  - caption: Background
    chapters:
      - {file: book/methods, sections: [{file: notebooks/methods}]}
  - caption: Five studies, re-tested
    chapters:
      - {file: book/center_embedding, sections: [{file: notebooks/center_embedding}]}
      - {file: book/grammar_frames, sections: [{file: notebooks/grammar_frames}]}
      - {file: book/selectional_restrictions, sections: [{file: notebooks/selectional_restrictions}]}
      - {file: book/pretens, sections: [{file: notebooks/pretens}]}
      - {file: book/trip, sections: [{file: notebooks/trip}]}
  - caption: Beyond them
    chapters:
      - {file: book/attraction, sections: [{file: notebooks/attraction}]}
      - {file: book/consequences, sections: [{file: notebooks/consequences}]}
      - {file: book/syntaxgym, sections: [{file: book/syntaxgym_suites}, {file: notebooks/syntaxgym}]}
      - {file: book/blimp, sections: [{file: notebooks/blimp}]}
      - {file: book/reading_times, sections: [{file: notebooks/reading_times}]}
      - {file: book/garden_paths, sections: [{file: notebooks/garden_paths}]}
  - caption: Across the tests
    chapters:
      - {file: book/scoring_choices, sections: [{file: notebooks/scoring_choices}]}
      - file: book/conclusions
  - caption: Manual
    chapters:
      - file: book/manual/start
      - file: book/manual/stimuli
      - file: book/manual/recipes
      - file: book/manual/files
      - file: book/manual/models
      - file: book/manual/reference
      - file: book/manual/runs
      - file: book/manual/cluster
      - file: book/manual/new_study
      - file: book/manual/grammar
      - file: book/manual/publishing
      - file: book/manual/performance
  - caption: Appendix
    chapters:
      - file: book/provenance
      - file: book/cite
      - file: book/glossary
      - file: book/references
