"""The routes that answer a visitor who has not signed in. Any other must refuse them."""

# By URL name, or by pattern where there is none.
PUBLIC_PAGES = {
    # Papers
    "front", "all-papers", "listing", "paper", "author", "search", "related", "cite",
    "all-papers-feed", "listing-feed", "word-feed", "author-feed", "search-feed",
    # The market
    "market", "how-it-works", "compare", "compare-csv", "leaderboard",
    "word", "word-card", "word-quote", "rising",
    # Trends
    "trends", "trend-svg", "trend-png", "trend-csv",
    # The site
    "guide",
    "status", "banner", "robots", "sitemap", "sitemap-pages", "sitemap-papers", "favicon.ico",
    # The way in
    "accounts/", "account_login", "account_logout", "logout", "account_signup", "account_inactive",
    "account_email_verification_sent", "account_confirm_email", "account_reset_password",
    "account_reset_password_done", "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    # The address itself is the secret.
    "private-feed", "unsubscribe", "group-invite",
}  # fmt: skip

# Only GET can be public in the API, and a POST that changes nothing.
PUBLIC_API_POSTS = {"related"}
PUBLIC_API = {
    "papers", "papers/{id}", "listings", "categories", "authors/{slug}", "citations/{arxiv_id}",
    "words", "words/{slug}", "words/{slug}/history", "market", "leaderboard",
    "words/{slug}/usage", "market/movers", "seasons", "status",
    "papers/{id}/similar",
    "leaderboard/benchmarks", "rising-words", "trends",
}  # fmt: skip
