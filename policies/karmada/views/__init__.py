"""The fields that usher reads of each kind."""
