"""Keep readers' watches and mutes, and find the papers that they match."""
