"""The pure half of usher: reviews in, decisions out. The public API is what `policies.engine` exports."""
