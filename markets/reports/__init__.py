"""Read-only summaries: portfolios, leaderboards and a word's past."""
