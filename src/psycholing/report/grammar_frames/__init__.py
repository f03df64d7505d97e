from psycholing.report.grammar_frames.outcomes import judge, metrics
