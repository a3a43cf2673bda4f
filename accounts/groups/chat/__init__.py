"""Post a group's papers and agenda to its chat, through a Slack-style incoming webhook."""
