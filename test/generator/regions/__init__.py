"""Random programs with whole OpenACC regions, each of which has one right result. program.py is the entry."""
