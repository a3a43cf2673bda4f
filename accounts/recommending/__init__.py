"""For you: the newest papers, ranked by what a reader saved, watches and dismissed."""
