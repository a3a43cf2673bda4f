from tests.arxiv_server import arxiv  # noqa: F401
