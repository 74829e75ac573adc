"""The three outputs of `usher plan`."""
