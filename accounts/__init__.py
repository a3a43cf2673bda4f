"""Keep readers' accounts, and what belongs to each: watches, Today, a library and digests."""

from papers.lib import renamed

renamed.install()
