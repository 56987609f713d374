"""Cases, baselines and scoring for the citation benchmark."""
