"""The document that `usher snapshot` prints and `--state` reads."""
