"""Take readers' proposals of new words, for curators to decide."""
