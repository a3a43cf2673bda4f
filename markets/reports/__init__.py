"""Build read-only summaries: portfolios, leaderboards, movers and a word's past."""
