"""Open, settle, halt and retire the words that trade."""
