"""Find the part of arXiv that a reader cares about, so that the market can lead with it."""

from papers.catalogue.taxonomy import Subject, current_taxonomy


def own_subjects(user: object) -> list[Subject]:
    """Return the subjects in a user's `watched_subjects`. A visitor has none."""
    codes = sorted(getattr(user, "watched_subjects", ()))
    return list(filter(None, map(current_taxonomy().find, codes)))
